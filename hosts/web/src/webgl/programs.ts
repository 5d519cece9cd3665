import { ProcgenError } from "../types.js";
import type { Call } from "./calls.js";

/** How a target that is not linear shows a colour. The calls' own shaders write linear colours. */
export interface Display {
  /** Equal for equal texts. */
  key: string;
  /** GLSL that defines `vec3 procgen_tone(vec3)`, which may read the uniform toneMappingExposure. */
  toneMapping: string;
  exposure: number;
}

export interface Program {
  program: WebGLProgram;
  exposure: WebGLUniformLocation | null;
}

/** Makes a fragment shader write sRGB, and read sRGB from the scene's colour. */
function forDisplay(fragment: string, call: Call, display: Display): string {
  for (const { name, kind } of call.bindings) {
    if (kind === "sceneColor") fragment = fragment.replaceAll(`textureLod(${name},`, `procgen_decoded(${name},`);
  }
  // What a refraction shows has been tone-mapped already, and a multiplier is not a light.
  const tone = call.readsColor || call.blend?.[0] === "zero" ? "" : "procgen_tone";
  return `${fragment.replace(/^void main\(\)/m, "void procgen_main()").replace("\n\n", "\nvec4 procgen_decoded(sampler2D, vec2, float);\n")}
    ${display.toneMapping}
    vec4 procgen_decoded(sampler2D image, vec2 uv, float level) {
      vec4 c = textureLod(image, uv, level);
      return vec4(mix(pow((c.rgb + 0.055) / 1.055, vec3(2.4)), c.rgb / 12.92, lessThanEqual(c.rgb, vec3(0.04045))), c.a);
    }
    void main() {
      procgen_main();
      vec4 c = max(procgen_out0, 0.0);
      // The target blends encoded values, so the colour is encoded as if it were straight, and then premultiplied again.
      // Light that exceeds its alpha gets a coverage of its own, or else many faint glows would add up to far too much.
      float a = ${call.blend && call.blend[0] !== "zero" ? "min(c.a, 1.0)" : "1.0"};
      float cover = clamp(a + (1.0 - a) * sqrt(max(max(c.r, max(c.g, c.b)) - a, 0.0)), 1e-6, 1.0);
      vec3 shown = clamp(${tone}(c.rgb / cover), 0.0, 1.0);
      shown = mix(1.055 * pow(shown, vec3(1.0 / 2.4)) - 0.055, shown * 12.92, lessThanEqual(shown, vec3(0.0031308)));
      procgen_out0 = vec4(shown * cover, c.a);
    }`;
}

/** Compiles a call's shaders. Uniform blocks and textures are numbered in the order of its bindings. It leaves the program in use. */
export function link(gl: WebGL2RenderingContext, call: Call, display: Display | undefined): Program {
  const program = gl.createProgram();
  const [vertex, fragment] = [call.vertex, call.fragment].map((text) => new TextDecoder().decode(text)) as [string, string];
  const shaders = [vertex, display ? forDisplay(fragment, call, display) : fragment].map((text, stage) => {
    const shader = gl.createShader(stage ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER) as WebGLShader;
    gl.shaderSource(shader, text);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return shader;
  });
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS) && !gl.isContextLost()) {
    const logs = [gl.getProgramInfoLog(program), ...shaders.map((shader) => gl.getShaderInfoLog(shader))];
    throw new ProcgenError(`WebGL cannot compile one of the graph's materials: ${logs.join("\n")}`, "invalid");
  }
  for (const shader of shaders) gl.deleteShader(shader);
  gl.useProgram(program);
  let [blocks, units] = [0, 0];
  for (const { name, kind } of call.bindings) {
    if (kind !== "uniform") gl.uniform1i(gl.getUniformLocation(program, name), units++);
    else {
      const [index, block] = [gl.getUniformBlockIndex(program, name), blocks++];
      if (index !== gl.INVALID_INDEX) gl.uniformBlockBinding(program, index, block); // The compiler may find that it is not needed.
    }
  }
  return { program, exposure: gl.getUniformLocation(program, "toneMappingExposure") };
}
