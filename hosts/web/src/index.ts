import { ProcgenView } from "./view/element.js";

export { ProcgenView };
export * from "./types.js";

if (typeof customElements !== "undefined" && !customElements.get("procgen-view")) customElements.define("procgen-view", ProcgenView);

declare global {
  interface HTMLElementTagNameMap {
    "procgen-view": ProcgenView;
  }
}
