-- The arcane rift, far from the origin, with a camera that circles it once a minute.
local graph = asset.resolve("arcane_rift")

local rift = entity.spawn("ArcaneRift", { position = { -147.5, 0, 148 } })
rift.component.add("Generator", { graph = graph, playOn = "load", params = { intensity = 1 } })

local boom = entity.spawn("boom", { parent = rift })
local camera = entity.spawn("camera", { parent = boom, position = { -0.6, 4.5, 6.5 } })
camera.component.add("Camera", { target = rift:pos() + vec3(0, 1.15, 0) })

function update(time)
  boom.rotation.y = 2 * math.pi * time / 60
end
