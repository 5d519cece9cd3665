// Describes a three.js scene's camera, lights and target to the engine.
import * as THREE from "three";
import type { HostScene, Light } from "../runtime/protocol.js";
import type { Vec3 } from "../types.js";
import type { Target } from "../webgl/drawer.js";
import type { Display } from "../webgl/programs.js";

/** The lights that effects cast. The engine adds those to their own effect's lighting already. */
export const effectLights = new WeakMap<THREE.Object3D, THREE.Object3D>();

type Lighting = Pick<HostScene, "stage"> & { lights: (Light & { owner?: THREE.Object3D })[] };

const position = (object: THREE.Object3D) => new THREE.Vector3().setFromMatrixPosition(object.matrixWorld);

/** three.js gives a light's irradiance, and procgen the colour that it gives to a white surface. */
const shade = (color: THREE.Color, intensity: number) => color.clone().multiplyScalar(intensity / Math.PI);

function gatherLighting(scene: THREE.Scene, camera: THREE.Camera): Lighting {
  const lights: Lighting["lights"] = [];
  const ambient = new THREE.Color(0);
  let [sunColor, sunDirection] = [new THREE.Color(0), new THREE.Vector3(0, 1, 0)];
  const sum = ({ r, g, b }: THREE.Color) => r + g + b;
  scene.traverseVisible((object) => {
    if (!(object instanceof THREE.Light) || !object.layers.test(camera.layers) || !(object.intensity > 0)) return;
    const color = shade(object.color, object.intensity);
    if (object instanceof THREE.AmbientLight) ambient.add(color);
    else if (object instanceof THREE.HemisphereLight) ambient.add(color.lerp(shade(object.groundColor, object.intensity), 0.25));
    else if (object instanceof THREE.PointLight) {
      const owner = effectLights.get(object);
      lights.push({ position: position(object).toArray(), color: color.toArray() as Vec3, range: object.distance, owner });
    } else if (object instanceof THREE.DirectionalLight && sum(color) > sum(sunColor)) {
      [sunColor, sunDirection] = [color, position(object).sub(position(object.target))];
    }
  });
  // procgen's fog is exponential. It is matched to the scene's at the distance where half of the light is lost.
  const { fog } = scene;
  const halfway = !fog ? Infinity : fog instanceof THREE.FogExp2 ? Math.sqrt(Math.LN2) / fog.density : (fog.near + fog.far) / 2;
  const rgba = (color: THREE.Color) => [...color.toArray(), 1];
  const stage = {
    sunDirection: sunDirection.toArray(),
    sunColor: rgba(sunColor),
    ambient: rgba(ambient),
    horizonColor: rgba(fog?.color ?? ambient),
    fog: halfway > 0 ? Math.LN2 / halfway : 0,
  };
  return { lights, stage };
}

const toneMappings = new Map<THREE.ToneMapping, string>([
  [THREE.LinearToneMapping, "Linear"],
  [THREE.ReinhardToneMapping, "Reinhard"],
  [THREE.CineonToneMapping, "Cineon"],
  [THREE.ACESFilmicToneMapping, "ACESFilmic"],
  [THREE.AgXToneMapping, "AgX"],
  [THREE.NeutralToneMapping, "Neutral"],
  [THREE.CustomToneMapping, "Custom"],
]);

/** As with three's own materials, only what goes straight to the screen is tone-mapped and encoded. */
function displayOf(renderer: THREE.WebGLRenderer): Display | undefined {
  const target = renderer.getRenderTarget();
  if ((target && !("isXRRenderTarget" in target)) || renderer.outputColorSpace === THREE.LinearSRGBColorSpace) return undefined;
  const name = toneMappings.get(renderer.toneMapping);
  const [library, call] = name ? [THREE.ShaderChunk.tonemapping_pars_fragment, `${name}ToneMapping`] : ["", ""];
  return { key: call, toneMapping: `${library}\nvec3 procgen_tone(vec3 c) { return ${call}(c); }`, exposure: renderer.toneMappingExposure };
}

const passes = new WeakMap<THREE.WebGLRenderer, { pass: string; lighting: Lighting }>();

export function describeTarget(renderer: THREE.WebGLRenderer, camera: THREE.Camera): Target {
  const gl = renderer.getContext();
  const pass = `${renderer.info.render.frame} ${camera.id} ${renderer.getRenderTarget()?.texture.id}`;
  return { viewport: [...gl.getParameter(gl.VIEWPORT)] as Target["viewport"], display: displayOf(renderer), pass };
}

/** Describes the scene to one effect. The scene is searched for lights once for all the effects that a pass draws. */
export function describeScene(
  renderer: THREE.WebGLRenderer,
  scene: THREE.Scene,
  camera: THREE.Camera,
  { viewport: [x, y, w, h], pass }: Target,
  effect: THREE.Object3D,
): HostScene {
  let known = passes.get(renderer);
  if (known?.pass !== pass) passes.set(renderer, (known = { pass, lighting: gatherLighting(scene, camera) }));
  const lights = known.lighting.lights
    .filter(({ owner }) => owner !== effect)
    .map(({ position, color, range }) => ({ position, color, range }));
  const [width, height] = [x + w, y + h];
  const projection = new THREE.Matrix4().makeScale(w / width, h / height, 1).setPosition(x / width, y / height, 0);
  return {
    width,
    height,
    lights,
    stage: known.lighting.stage,
    camera: {
      view: camera.matrixWorldInverse.elements,
      projection: projection.multiply(camera.projectionMatrix).elements,
      negativeOneToOne: !camera.reversedDepth,
    },
  };
}
