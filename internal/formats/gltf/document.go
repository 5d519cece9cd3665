// Package gltf reads glTF 2.0, as JSON or GLB, and writes GLB. Its space, winding, colours and uv are procgen's own.
package gltf

import (
	"encoding/json"
)

// The parts of the specification's schema that are read or written.
type (
	document struct {
		Asset struct {
			Version    string `json:"version"`
			MinVersion string `json:"minVersion,omitempty"`
			Generator  string `json:"generator,omitempty"`
		} `json:"asset"`
		ExtensionsUsed     list[string]     `json:"extensionsUsed,omitempty"`
		ExtensionsRequired list[string]     `json:"extensionsRequired,omitempty"`
		Scene              whole            `json:"scene"`
		Scenes             list[scene]      `json:"scenes,omitempty"`
		Nodes              list[sceneNode]  `json:"nodes,omitempty"`
		Meshes             list[mesh]       `json:"meshes,omitempty"`
		Skins              list[skin]       `json:"skins,omitempty"`
		Materials          list[appearance] `json:"materials,omitempty"`
		Textures           list[texture]    `json:"textures,omitempty"`
		Samplers           list[wrapping]   `json:"samplers,omitempty"`
		Images             list[picture]    `json:"images,omitempty"`
		Accessors          list[accessor]   `json:"accessors,omitempty"`
		BufferViews        list[bufferView] `json:"bufferViews,omitempty"`
		Buffers            list[buffer]     `json:"buffers,omitempty"`
	}
	scene struct {
		Nodes []whole `json:"nodes,omitempty"`
	}
	sceneNode struct {
		Name        string          `json:"name,omitempty"`
		Children    []whole         `json:"children,omitempty"`
		Mesh        *whole          `json:"mesh,omitempty"`
		Skin        *whole          `json:"skin,omitempty"`
		Weights     []float32       `json:"weights,omitempty"`
		Matrix      *matrix         `json:"matrix,omitempty"`
		Translation triple          `json:"translation,omitzero"`
		Rotation    quad            `json:"rotation,omitzero"`
		Scale       *triple         `json:"scale,omitempty"`
		Extensions  nodeExtensions  `json:"extensions,omitzero"`
		Extras      json.RawMessage `json:"extras,omitempty"`
	}
	nodeExtensions struct {
		Instancing *instancing `json:"EXT_mesh_gpu_instancing,omitempty"`
		Light      *lightUse   `json:"KHR_lights_punctual,omitempty"`
	}
	instancing struct {
		Attributes map[string]whole `json:"attributes"`
	}
	lightUse struct {
		Light whole `json:"light"`
	}
	mesh struct {
		Name       string          `json:"name,omitempty"`
		Primitives list[primitive] `json:"primitives"`
		Weights    []float32       `json:"weights,omitempty"`
	}
	skin struct {
		Joints       []whole `json:"joints"`
		InverseBinds *whole  `json:"inverseBindMatrices"`
	}
	primitive struct {
		Attributes map[string]whole       `json:"attributes"`
		Indices    *whole                 `json:"indices,omitempty"`
		Material   *whole                 `json:"material,omitempty"`
		Mode       *whole                 `json:"mode,omitempty"`
		Targets    list[map[string]whole] `json:"targets,omitempty"`
	}
	appearance struct {
		Name string `json:"name,omitempty"`
		PBR  struct {
			BaseColor     *quad       `json:"baseColorFactor,omitempty"`
			BaseTexture   *textureUse `json:"baseColorTexture,omitempty"`
			Metallic      *float32    `json:"metallicFactor,omitempty"`
			Roughness     *float32    `json:"roughnessFactor,omitempty"`
			FinishTexture *textureUse `json:"metallicRoughnessTexture,omitempty"`
		} `json:"pbrMetallicRoughness"`
		Emissive        triple      `json:"emissiveFactor,omitzero"`
		EmissiveTexture *textureUse `json:"emissiveTexture,omitempty"`
		AlphaMode       string      `json:"alphaMode,omitempty"`
		AlphaCutoff     *float32    `json:"alphaCutoff,omitempty"`
		DoubleSided     bool        `json:"doubleSided,omitempty"`
		Extensions      struct {
			Strength *emissiveStrength `json:"KHR_materials_emissive_strength,omitempty"`
			Unlit    *struct{}         `json:"KHR_materials_unlit,omitempty"`
			Glossy   *struct {
				Diffuse    *quad       `json:"diffuseFactor"`
				Texture    *textureUse `json:"diffuseTexture"`
				Glossiness *float32    `json:"glossinessFactor"`
			} `json:"KHR_materials_pbrSpecularGlossiness,omitempty"`
		} `json:"extensions,omitzero"`
		Extras json.RawMessage `json:"extras,omitempty"`
	}
	emissiveStrength struct {
		Factor *float32 `json:"emissiveStrength"`
	}
	textureUse struct {
		Index      whole `json:"index"`
		TexCoord   whole `json:"texCoord,omitempty"`
		Extensions struct {
			Transform *struct {
				Offset   pair    `json:"offset"`
				Rotation float64 `json:"rotation"`
				Scale    *pair   `json:"scale"`
				TexCoord *whole  `json:"texCoord"`
			} `json:"KHR_texture_transform"`
		} `json:"extensions,omitzero"`
	}
	texture struct {
		Source  *whole `json:"source"`
		Sampler *whole `json:"sampler,omitempty"`
	}
	wrapping struct {
		S *whole `json:"wrapS"`
		T *whole `json:"wrapT"`
	}
	picture struct {
		Name       string `json:"name,omitempty"`
		URI        string `json:"uri,omitempty"`
		BufferView *whole `json:"bufferView,omitempty"`
		MimeType   string `json:"mimeType,omitempty"`
	}
	accessor struct {
		BufferView    *whole    `json:"bufferView,omitempty"`
		ByteOffset    whole     `json:"byteOffset,omitempty"`
		ComponentType whole     `json:"componentType"`
		Normalized    bool      `json:"normalized,omitempty"`
		Count         whole     `json:"count"`
		Type          string    `json:"type"`
		Min           writeOnly `json:"min,omitempty"`
		Max           writeOnly `json:"max,omitempty"`
		Sparse        *struct {
			Count   whole      `json:"count"`
			Indices sparsePart `json:"indices"`
			Values  sparsePart `json:"values"`
		} `json:"sparse,omitempty"`
	}
	sparsePart struct {
		BufferView    whole `json:"bufferView"`
		ByteOffset    whole `json:"byteOffset"`
		ComponentType whole `json:"componentType"`
	}
	bufferView struct {
		Buffer     whole `json:"buffer"`
		ByteOffset whole `json:"byteOffset,omitempty"`
		ByteLength whole `json:"byteLength"`
		ByteStride whole `json:"byteStride,omitempty"`
		Target     whole `json:"target,omitempty"`
	}
	buffer struct {
		URI        string `json:"uri,omitempty"`
		ByteLength whole  `json:"byteLength"`
	}
)

// Component types, the targets of buffer views, and the only wrapping that materials have.
const (
	typeInt8    = 5120
	typeUint8   = 5121
	typeInt16   = 5122
	typeUint16  = 5123
	typeUint32  = 5125
	typeFloat32 = 5126

	targetVertices = 34962
	targetIndices  = 34963

	wrapRepeat = 10497
)

// Primitive modes.
const (
	modePoints whole = iota
	modeLines
	modeLineLoop
	modeLineStrip
	modeTriangles
	modeTriangleStrip
	modeTriangleFan
)

// The four-byte marks of a GLB and its chunks.
const markGLB, markJSON, markBinary = "glTF", "JSON", "BIN\x00"

const (
	extensionInstancing = "EXT_mesh_gpu_instancing"
	extensionLights     = "KHR_lights_punctual"
	extensionStrength   = "KHR_materials_emissive_strength"
)

// shapes names the accessor types by their widths.
var shapes = []string{1: "SCALAR", "VEC2", "VEC3", "VEC4"}

// perInstance are the attributes that reach an instance's material.
var perInstance = []string{"color", "data0", "data1", "data2", "data3"}
