import { acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import { standardKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { EditorView, keymap, placeholder, tooltips } from "@codemirror/view";
import { useMemo } from "react";
import { completeExpression } from "../code/completion";
import { expression } from "../code/languages";
import { useCodeMirror } from "../code/useCodeMirror";

interface Props {
  label: string;
  text: string;
  hint?: string;
  onChange(text: string): void;
  onLeave(): void;
}

function leave(view: EditorView): boolean {
  view.contentDOM.blur();
  return true;
}

/** An expression, with completion. Each keystroke takes effect. */
export function ExpressionField({ label, text, hint = "", onChange, onLeave }: Props) {
  const extensions = useMemo(
    () => [
      [expression, bracketMatching(), placeholder(hint), EditorView.lineWrapping, EditorView.contentAttributes.of({ "aria-label": label })],
      [autocompletion({ override: [completeExpression], icons: false }), tooltips({ parent: document.body })],
      keymap.of([{ key: "Tab", run: acceptCompletion }, { key: "Enter", run: leave }, { key: "Escape", run: leave }, ...standardKeymap]),
    ],
    [label, hint],
  );
  const [parent] = useCodeMirror(text, extensions, onChange);
  return <div className="field expression" ref={parent} onBlur={onLeave} />;
}
