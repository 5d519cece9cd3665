-- The launch, from a camera on the ground that tilts up after the rocket, shudders with the engines, and comes back for the next.
local graph = asset.resolve("launch")

local site = entity.spawn("Launch", { position = { 0, 0, 0 } })
site.component.add("Generator", { graph = graph, playOn = "load" })

local camera = entity.spawn("camera", { position = { 62, 9, 128 } })
local lens = camera.component.add("Camera", { target = vec3(0, 44, 0), fieldOfView = 0.78 })

-- 0 before the time `from`, easing to 1 at the time `to`.
local function ease(from, to, time)
  local t = clamp((time - from) / (to - from), 0, 1)
  return t * t * (3 - 2 * t)
end

function update(time)
  local t = time % 24 -- the graph's loop
  local tilt = ease(6, 14, t) - ease(14, 20, t)
  local rumble = 0.3 * (ease(1, 2, t) - ease(6, 14, t))
  lens.target = vec3(rumble * math.sin(43 * t), 44 + 165 * tilt + rumble * math.sin(59 * t), 0)
end
