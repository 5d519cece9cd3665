#include "@builtin::shaderModules.billboard"
#property gain float 1.0 0..20 "Multiplies the colour."
fn vertex_clip(v: Vertex) -> Varyings { return zero_billboard(v); }
fn fragment(f: Fragment) -> vec4f { return vec4f(f.data0.rgb * props.gain + vec3f(f.uv, scene.time), f.color.a); }
