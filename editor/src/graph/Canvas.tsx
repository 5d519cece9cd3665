import {
  Background,
  MiniMap,
  ReactFlow,
  SelectionMode,
  useReactFlow,
  type OnConnectEnd,
  type OnEdgesChange,
  type OnNodesChange,
  type Viewport,
} from "@xyflow/react";
import { useEffect, useMemo, useRef, useState, type PointerEvent } from "react";
import { annotationsOf, boxesOf, freeSpot, withHeld, writeMoves } from "../model/annotations";
import type { Graph } from "../model/graph";
import { nodeWidth, type Position, type Positions } from "../model/layout";
import { editGraph, useGraph } from "../state/graph";
import { enter } from "../state/navigation";
import { select, showMenu, useUI } from "../state/ui";
import type { LooseEnd } from "./additions";
import { annotationMenu } from "./annotating";
import { AnnotationView, elementOf, type AnnotationElement } from "./AnnotationView";
import { CanvasBar } from "./CanvasBar";
import { familyColor } from "./colors";
import { nodeMenu, removeSelected } from "./commands";
import { nodeIdOf, edgesOf, flowId, nodesOf, type FlowNode } from "./elements";
import { FarWires } from "./FarWires";
import { dropFiles, offerDrop } from "./importing";
import { NodeView } from "./NodeView";
import { Palette, type PaletteRequest } from "./Palette";
import { Starters } from "./Starters";
import { useCanvasKeys } from "./useCanvasKeys";
import { useFar } from "./useFar";
import { canWire, cut, looseEnd, offerPorts, rewire, wire } from "./wiring";

type CanvasElement = FlowNode | AnnotationElement;

const nodeTypes = { node: NodeView, annotation: AnnotationView };
const framing = { maxZoom: 1, padding: 0.06 };
const extending = ["Control", "Meta", "Shift"];
const asNode = (id: string) => ({ id: flowId(id) });
const nodeColor = (element: CanvasElement) => (element.type === "node" ? familyColor(element.data.node.type) : "#ffffff14");

/** The pan and zoom that each graph was left with, by its key. */
const views = new Map<string, Viewport>();

/** A graph too large to be read when framed opens at the node nearest to its top left corner. An empty one must not jump at its first node. */
function openingView(nodes: FlowNode[]): Viewport | undefined {
  const [xs, ys] = [nodes.map(({ position }) => position.x), nodes.map(({ position }) => position.y)];
  const [first] = nodes.map(({ position }) => position).sort((a, b) => a.x + a.y - b.x - b.y);
  const zoom = 0.8;
  if (!first) return { x: 0, y: 0, zoom };
  const fits = Math.max(...xs) - Math.min(...xs) < 1900 && Math.max(...ys) - Math.min(...ys) < 600;
  return fits ? undefined : { x: 30 - first.x * zoom, y: 20 - first.y * zoom, zoom };
}

/** xyflow's drags keep a press from moving the focus, which is what commits a field and gives the canvas the keys. */
function takeFocus({ currentTarget, target }: PointerEvent): void {
  if (target !== document.activeElement) currentTarget.closest<HTMLElement>(".canvas")?.focus();
}

function idUnder({ clientX, clientY }: { clientX: number; clientY: number }): string | undefined {
  const id = document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>(".react-flow__node-node")?.dataset.id;
  return id && nodeIdOf(id);
}

/** Applies xyflow's changes of selection to some ids. */
function reselected(ids: Iterable<string>, changes: { id: string; selected: boolean }[]): Set<string> {
  const next = new Set(ids);
  for (const { id, selected } of changes) next[selected ? "add" : "delete"](id);
  return next;
}

export function Canvas({ graph }: { graph: Graph }) {
  const flow = useReactFlow<CanvasElement>();
  const positions = useGraph((state) => state.positions);
  const key = useGraph((state) => state.key);
  const selectedIds = useUI((ui) => ui.selected);
  const reveal = useUI((ui) => ui.reveal);
  const [dragged, setDragged] = useState<Positions>();
  const wireIds = useUI((ui) => ui.selectedWires);
  const [palette, setPalette] = useState<PaletteRequest>();
  const pointer = useRef({ clientX: innerWidth / 3, clientY: innerHeight * 0.7 });
  const rewiring = useRef(false);
  const boxSelecting = useRef(false);
  const far = useFar();

  const selected = useMemo(() => new Set(selectedIds), [selectedIds]);
  const wires = useMemo(() => new Set(wireIds), [wireIds]);
  const nodes = useMemo(
    () => nodesOf(graph, dragged ? new Map([...positions, ...dragged]) : positions, selected),
    [graph, positions, dragged, selected],
  );
  const annotations = useMemo(() => annotationsOf(graph), [graph]);
  const elements = useMemo(
    () => [...annotations.map((annotation) => elementOf(annotation, dragged, selected)), ...nodes],
    [annotations, dragged, selected, nodes],
  );
  const edges = useMemo(() => (far ? [] : edgesOf(graph.wires, selected, wires)), [far, graph, selected, wires]);
  const [opening] = useState(() => views.get(key) ?? openingView(nodes));

  const positionOf = ({ clientX, clientY }: typeof pointer.current): Position => {
    const { x, y } = flow.screenToFlowPosition({ x: clientX, y: clientY });
    return [x, y];
  };
  const middle = (): Position => {
    const { left = 0, top = 0, width = 0, height = 0 } = document.querySelector(".flow")?.getBoundingClientRect() ?? {};
    const [x, y] = positionOf({ clientX: left + width / 2, clientY: top + height / 3 });
    return freeSpot({ position: [x - nodeWidth / 2, y], size: [nodeWidth, 110] }, [...boxesOf(graph, positions).values()]);
  };
  const openPalette = (from: typeof pointer.current, end?: LooseEnd) => {
    const [x, y] = positionOf(from);
    setPalette({ x: from.clientX, y: from.clientY, at: [end && "row" in end ? x - nodeWidth : x, y - 20], end });
  };
  const frame = (all = false) => {
    void flow.fitView({ ...framing, duration: 200, nodes: all || selected.size === 0 ? undefined : selectedIds.map(asNode) });
  };
  useCanvasKeys({ pointer: () => positionOf(pointer.current), add: () => openPalette(pointer.current), frame });
  useEffect(() => {
    if (reveal) void flow.fitView({ ...framing, maxZoom: Math.max(flow.getZoom(), 0.8), nodes: [asNode(reveal.id)] });
  }, [reveal, flow]);

  const changeNodes: OnNodesChange<CanvasElement> = (changes) => {
    const picks = changes.getByType("select").map(({ id, selected }) => ({ id: nodeIdOf(id), selected }));
    if (picks.length > 0) useUI.setState((ui) => ({ selected: [...reselected(ui.selected, picks)] }));
    const moves = changes.getByType("position");
    const moved: Positions = new Map(moves.flatMap(({ id, position }) => (position ? [[nodeIdOf(id), [position.x, position.y]]] : [])));
    if (changes.getByType("dimensions").some(({ resizing }) => resizing)) return; // the annotation writes its own box
    if (moves.some((move) => move.dragging)) return setDragged(withHeld(graph, positions, moved));
    if (moves.length > 0) editGraph((current, all) => writeMoves(current, all, withHeld(current, all, moved)));
    if (moves.length > 0) setDragged(undefined);
  };
  // xyflow's box also selects every wire of the nodes inside it, and those would stay selected after their nodes were not.
  const changeEdges: OnEdgesChange = (changes) => {
    const picks = changes.getByType("select").filter(({ selected }) => !selected || !boxSelecting.current);
    if (picks.length > 0) useUI.setState((ui) => ({ selectedWires: [...reselected(ui.selectedWires, picks)] }));
  };
  const dropWire: OnConnectEnd = (event, state) => {
    const end = looseEnd(state);
    if (state.isValid || rewiring.current || !end || !(event instanceof MouseEvent)) return;
    const under = document.elementFromPoint(event.clientX, event.clientY);
    const id = idUnder(event);
    if (id !== undefined) offerPorts(event, end, id);
    else if (under?.closest(".react-flow")) openPalette(event, end);
  };

  return (
    <section className="area canvas" aria-label="Graph" tabIndex={-1}>
      <CanvasBar
        onAdd={({ clientX, clientY }) => openPalette({ clientX: Math.min(clientX, innerWidth / 3), clientY: clientY + 60 })}
        onFrame={frame}
        middle={middle}
      />
      <div
        className="flow"
        onPointerDownCapture={takeFocus}
        onDragOver={offerDrop}
        onDrop={(event) => dropFiles(event, positionOf(event), graph.nodes.get(idUnder(event) ?? ""))}
        onPointerMove={({ clientX, clientY }) => (pointer.current = { clientX, clientY })}
      >
        <ReactFlow
          {...{ nodes: elements, edges, nodeTypes }}
          onInit={() => opening && !views.has(key) && views.set(key, opening)}
          onMove={(_event, view) => views.set(key, view)}
          onNodesChange={changeNodes}
          onEdgesChange={changeEdges}
          onSelectionStart={() => (boxSelecting.current = true)}
          onSelectionEnd={() => (boxSelecting.current = false)}
          isValidConnection={canWire}
          onConnect={wire}
          onConnectEnd={dropWire}
          onReconnect={rewire}
          onReconnectStart={() => (rewiring.current = true)}
          onReconnectEnd={(_event, edge, _type, state) => {
            setTimeout(() => (rewiring.current = false));
            if (!state.toHandle) cut(edge);
          }}
          onNodeDoubleClick={(event, element) =>
            element.type === "node" && !(event.target as Element).closest(".nodrag") && enter(element.data.node)
          }
          onNodeContextMenu={(event, element) => {
            event.preventDefault();
            const id = nodeIdOf(element.id);
            const node = graph.nodes.get(id);
            if (!selected.has(id)) select([id]);
            if (node) showMenu(event, nodeMenu(node), node.name);
            else showMenu(event, [...annotationMenu(), { label: "Delete", hint: "X", run: removeSelected }]);
          }}
          onPaneContextMenu={(event) => {
            event.preventDefault();
            openPalette(event);
          }}
          fitView={opening === undefined}
          defaultViewport={opening}
          fitViewOptions={framing}
          onlyRenderVisibleElements={!far}
          minZoom={0.04}
          maxZoom={2}
          deleteKeyCode={null}
          panActivationKeyCode={null}
          multiSelectionKeyCode={extending}
          selectionMode={SelectionMode.Partial}
          zoomOnDoubleClick={false}
          connectOnClick={false}
          elevateEdgesOnSelect={false}
          elevateNodesOnSelect={false}
          connectionRadius={14}
          nodeDragThreshold={5}
          attributionPosition="bottom-left"
          forceColorMode="dark"
        >
          {far ? <FarWires wires={graph.wires} nodes={nodes} /> : <Background gap={24} size={1.5} />}
          {nodes.length > 12 && <MiniMap pannable zoomable nodeColor={nodeColor} style={{ width: 150, height: 96 }} />}
        </ReactFlow>
        {elements.length === 0 && (
          <p className="empty over">Right-click, or press Shift A, to add a node. Or drop a model, a texture or a volume here.</p>
        )}
        <Starters graph={graph} onPick={() => frame(true)} />
      </div>
      {palette && <Palette request={palette} onClose={() => setPalette(undefined)} />}
    </section>
  );
}
