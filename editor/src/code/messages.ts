import { setDiagnosticsEffect, type Diagnostic } from "@codemirror/lint";
import { StateField } from "@codemirror/state";
import { Decoration, EditorView, WidgetType, type DecorationSet } from "@codemirror/view";

class Message extends WidgetType {
  constructor(readonly diagnostic: Diagnostic) {
    super();
  }

  toDOM(): HTMLElement {
    const { severity, message } = this.diagnostic;
    return Object.assign(document.createElement("div"), { className: `line-message ${severity}`, textContent: message });
  }
}

/** Writes each diagnostic under its line, so that it can be read without pointing at it. */
export const messagesOnLines = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(messages, { effects, changes, newDoc }) {
    const given = effects.find((effect) => effect.is(setDiagnosticsEffect))?.value as Diagnostic[] | undefined;
    const below = (d: Diagnostic) => Decoration.widget({ widget: new Message(d), block: true, side: 1 }).range(newDoc.lineAt(d.from).to);
    return given ? Decoration.set(given.map(below), true) : messages.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});
