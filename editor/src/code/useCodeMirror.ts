import { Annotation, type Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { useEffect, useEffectEvent, useRef } from "react";
import { difference } from "../json/lines";
import { theme } from "./theme";

const fromOutside = Annotation.define<boolean>();

/** Keeps a CodeMirror view in an element, showing a text that is held elsewhere, as is its history. */
export function useCodeMirror(text: string, extensions: Extension, onChange: (text: string) => void) {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const changed = useEffectEvent(onChange);
  const currentText = useEffectEvent(() => text);
  useEffect(() => {
    const listener = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      if (docChanged && !transactions.some((t) => t.annotation(fromOutside))) changed(state.doc.toString());
    });
    const made = new EditorView({ doc: currentText(), parent: parent.current ?? undefined, extensions: [theme, extensions, listener] });
    view.current = made;
    return () => made.destroy();
  }, [extensions]);
  useEffect(() => {
    const shown = view.current?.state.doc.toString() ?? text;
    if (shown !== text) view.current?.dispatch({ changes: difference(shown, text), annotations: fromOutside.of(true) });
  }, [text]);
  return [parent, view] as const;
}
