package gltf

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// supported lists the extensions that are read, or that have a warning of their own.
var supported = []string{extensionInstancing, extensionLights, extensionMeshopt, extensionStrength, extensionVisibility, "KHR_mesh_quantization", "KHR_texture_transform",
	"KHR_materials_unlit", "KHR_materials_pbrSpecularGlossiness"}

// checkExtensions refuses a required extension that the geometry may depend on, and records the others that are not read.
func (r *reader) checkExtensions() error {
	for i, name := range slices.Concat(r.ExtensionsRequired, r.ExtensionsUsed) {
		_, topic, _ := strings.Cut(name, "_")
		topic, _, _ = strings.Cut(topic, "_")
		appearanceOnly := topic == "materials" || topic == "texture"
		switch {
		case slices.Contains(supported, name), appearanceOnly && !r.Materials:
		case i < len(r.ExtensionsRequired) && !appearanceOnly && topic != "lights" && topic != "animation":
			return fmt.Errorf("extensionsRequired[%d]: procgen cannot read %s; export the model again without it, which often means without compression", i, name)
		default:
			r.omitted.Add("these extensions are left out", name)
		}
	}
	return nil
}

// label returns an object's name, or else its JSON path.
func label[I int | integer](name, array string, i I) string {
	return cmp.Or(name, fmt.Sprintf("%s[%d]", array, i))
}

// noteFile records the parts of the file that lie outside the scene. visited tells which nodes are in the scene.
func (r *reader) noteFile(visited []bool) {
	for i, a := range r.Animations {
		if r.Time == nil {
			r.omitted.Add("without time, these animations are left out", label(a.Name, "animations", i))
		} else if r.Animation == "" && i > 0 {
			r.omitted.Add("the first animation plays unless animation names another, so these animations are left out", label(a.Name, "animations", i))
		}
	}
	if r.Only != "" {
		return
	}
	for i, s := range r.Scenes {
		if integer(i) != r.Scene && len(s.Nodes) > 0 {
			r.omitted.Add("only the default scene is read, so these scenes are left out", label(s.Name, "scenes", i))
		}
	}
	placed := make([]bool, len(r.Meshes))
	for i, n := range r.Nodes {
		if visited[i] && n.Mesh != nil && *n.Mesh < integer(len(placed)) {
			placed[*n.Mesh] = true
		}
	}
	for i, m := range r.Meshes {
		if !placed[i] {
			r.omitted.Add("these meshes are not in the scene, and are left out", label(m.Name, "meshes", i))
		}
	}
}

// noteNode records what is left out of a node that is imported.
func (r *reader) noteNode(i integer, n *sceneNode) {
	for _, part := range [...]struct {
		present bool
		kind    string
	}{
		{n.Camera != nil, "the cameras of these nodes are left out"},
		{n.Extensions.Light != nil, "the lights (KHR_lights_punctual) of these nodes are left out"},
		{n.Skin != nil && r.Time == nil, "the skins of these nodes are applied in the file's pose, and their joints are left out"},
		{hasCustomData(n.Extras, "procgen", "vertexAnimation"), extrasLeftOut},
	} {
		if part.present {
			r.omitted.Add(part.kind, label(n.Name, "nodes", i))
		}
	}
}

const extrasLeftOut = "the custom properties (extras) of these objects are left out"

// hasCustomData reports whether extras hold anything but the known keys.
func hasCustomData(extras json.RawMessage, known ...string) bool {
	var members map[string]writeOnly
	if extras == nil || json.Unmarshal(extras, &members) != nil {
		return extras != nil
	}
	for _, key := range known {
		delete(members, key)
	}
	return len(members) > 0
}

func (r *reader) noteMesh(i integer) {
	m := &r.Meshes[i]
	name := label(m.Name, "meshes", i)
	if hasCustomData(m.Extras, "targetNames") {
		r.omitted.Add(extrasLeftOut, name)
	}
	for _, p := range m.Primitives {
		if len(p.Targets) > 0 && r.Time == nil {
			r.omitted.Add("the morph targets of these meshes are applied at the file's weights, and are then left out", name)
		}
	}
}

func (r *reader) noteMaterial(a *materialInfo, key materialKey) {
	name := label(a.Name, "materials", key.index)
	for _, part := range [...]struct {
		present bool
		kind    string
	}{
		{a.Extensions.Glossy != nil, "the specular colours and maps (KHR_materials_pbrSpecularGlossiness) of these materials are left out"},
		{a.Extensions.Unlit != nil && !key.unlit, "KHR_materials_unlit is left out of these materials, since their meshes have vertex colours"},
		{hasCustomData(a.Extras, "shader", "blend"), extrasLeftOut},
	} {
		if part.present {
			r.omitted.Add(part.kind, name)
		}
	}
}
