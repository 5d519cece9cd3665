import { NodeResizer, type Node, type NodeProps, type ResizeParams } from "@xyflow/react";
import { useRef, type KeyboardEvent } from "react";
import { resizeAnnotation, type Annotation } from "../model/annotations";
import type { Positions } from "../model/layout";
import { editGraph, setValue } from "../state/graph";
import { beginGesture } from "../state/history";
import { useTyping } from "./annotating";
import { flowId } from "./elements";

export type AnnotationElement = Node<{ annotation: Annotation }, "annotation">;

export function elementOf(annotation: Annotation, dragged: Positions | undefined, selected: Set<string>): AnnotationElement {
  const { id, type, position, size } = annotation;
  const [[x, y], [width, height]] = [dragged?.get(id) ?? position, size];
  return {
    ...{ id: flowId(id), type: "annotation", position: { x, y }, width, height, measured: { width, height } },
    data: { annotation },
    selected: selected.has(id),
    ariaLabel: id,
    zIndex: type === "frame" ? -2 : -1, // under the wires
  };
}

/** A frame or a note. A frame is held by its title, so that the canvas within it can still be panned and clicked. */
export function AnnotationView({ data: { annotation }, selected }: NodeProps<AnnotationElement>) {
  const { id, name, type, text, color } = annotation;
  const typing = useTyping((state) => state.id === id);
  const finishResize = useRef<() => void>(undefined);
  const resize = (_: unknown, { x, y, width, height }: ResizeParams) =>
    editGraph((graph) => resizeAnnotation(graph.text, name, { position: [x, y], size: [width, height] }));
  const commit = (typed: string) => {
    useTyping.setState({ id: undefined });
    setValue(["annotations", name, "text"], typed.trim() || undefined);
  };
  const key = (event: KeyboardEvent<HTMLTextAreaElement>) => {
    if (event.key !== "Escape" && (event.key !== "Enter" || type === "note")) return;
    event.preventDefault();
    event.currentTarget.closest<HTMLElement>(".canvas")?.focus();
  };
  return (
    <div className={`annotation is-${type}`} data-color={color}>
      <NodeResizer
        isVisible={selected}
        minWidth={90}
        minHeight={40}
        onResizeStart={() => (finishResize.current = beginGesture())}
        onResize={resize}
        onResizeEnd={() => finishResize.current?.()}
      />
      {typing ? (
        <textarea
          className="words nodrag nopan nowheel"
          aria-label={type === "frame" ? "Title" : "Note"}
          defaultValue={text}
          autoFocus
          onFocus={({ target }) => (type === "frame" ? target.select() : target.setSelectionRange(text.length, text.length))}
          onBlur={({ target }) => commit(target.value)}
          onKeyDown={key}
        />
      ) : (
        <div className="words" onDoubleClick={() => useTyping.setState({ id })}>
          {text || <span className="muted">Double-click to write</span>}
        </div>
      )}
    </div>
  );
}
