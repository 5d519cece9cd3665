export * from "../types.js";
export { ProcgenGenerator, ProcgenPool, type Controls, type GeneratorOptions, type SpawnOptions } from "./effects.js";
export { ProcgenEngine, ProcgenGraph, type EngineOptions } from "./engine.js";
export { ProcgenObject, type EffectEvent, type ObjectOptions } from "./object.js";
