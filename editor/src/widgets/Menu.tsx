import type { KeyboardEvent } from "react";
import { useUI } from "../state/ui";
import { Popover } from "./Popover";

const close = () => useUI.setState({ menu: undefined });

function moveFocus(event: KeyboardEvent) {
  const direction = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>("button:enabled")];
  if (direction) items.at((items.indexOf(event.target as HTMLElement) + direction) % items.length)?.focus();
}

/** The one menu that showMenu opens. */
export function Menu() {
  const menu = useUI((ui) => ui.menu);
  if (!menu) return null;
  return (
    <Popover x={menu.x} y={menu.y} className="menu" onClose={close}>
      <div role="menu" onKeyDown={moveFocus}>
        {menu.title && <h3>{menu.title}</h3>}
        {menu.items.map((item, i) => (
          <button
            key={i}
            role="menuitem"
            aria-label={item.label}
            disabled={item.disabled}
            onClick={() => {
              close();
              item.run();
            }}
          >
            {item.label}
            <span className="hint">{item.hint}</span>
          </button>
        ))}
      </div>
    </Popover>
  );
}
