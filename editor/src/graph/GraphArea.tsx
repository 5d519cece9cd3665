import { ReactFlowProvider } from "@xyflow/react";
import { useGraph } from "../state/graph";
import { Canvas } from "./Canvas";

export function GraphArea() {
  const file = useGraph((state) => state.file);
  const key = useGraph((state) => state.key);
  const graph = useGraph((state) => state.graph);
  if (!graph) return <section className="area empty">{file && "This file's text has a syntax error. Fix it in the Code tab."}</section>;
  return (
    <ReactFlowProvider key={key}>
      <Canvas graph={graph} />
    </ReactFlowProvider>
  );
}
