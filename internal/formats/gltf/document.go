// Package gltf reads glTF 2.0, as JSON or GLB, and writes GLB. Its axes, winding order, colour space and uv convention are the same as procgen's.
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
		ExtensionsUsed     list[string]         `json:"extensionsUsed,omitempty"`
		ExtensionsRequired list[string]         `json:"extensionsRequired,omitempty"`
		Scene              integer              `json:"scene"`
		Scenes             list[scene]          `json:"scenes,omitempty"`
		Nodes              list[sceneNode]      `json:"nodes,omitempty"`
		Meshes             list[mesh]           `json:"meshes,omitempty"`
		Skins              list[skin]           `json:"skins,omitempty"`
		Materials          list[materialInfo]   `json:"materials,omitempty"`
		Textures           list[texture]        `json:"textures,omitempty"`
		Samplers           list[textureSampler] `json:"samplers,omitempty"`
		Images             list[imageInfo]      `json:"images,omitempty"`
		Accessors          list[accessor]       `json:"accessors,omitempty"`
		BufferViews        list[bufferView]     `json:"bufferViews,omitempty"`
		Buffers            list[buffer]         `json:"buffers,omitempty"`
	}
	// parsed is a document whose animations are parsed only if they are played.
	parsed struct {
		document
		Animations list[struct {
			Name     string          `json:"name"`
			Channels json.RawMessage `json:"channels"`
			Samplers json.RawMessage `json:"samplers"`
		}] `json:"animations"`
	}
	animation struct {
		Name     string        `json:"name"`
		Channels list[channel] `json:"channels"`
		Samplers list[sampler] `json:"samplers"`
	}
	channel struct {
		Sampler integer `json:"sampler"`
		Target  target  `json:"target"`
	}
	target struct {
		Node *integer `json:"node"`
		Path string   `json:"path"`
	}
	sampler struct {
		Input         integer `json:"input"`
		Output        integer `json:"output"`
		Interpolation string  `json:"interpolation,omitempty"`
	}
	scene struct {
		Name  string    `json:"name,omitempty"`
		Nodes []integer `json:"nodes,omitempty"`
	}
	sceneNode struct {
		Name        string          `json:"name,omitempty"`
		Children    []integer       `json:"children,omitempty"`
		Mesh        *integer        `json:"mesh,omitempty"`
		Camera      *integer        `json:"camera,omitempty"`
		Skin        *integer        `json:"skin,omitempty"`
		Weights     []float32       `json:"weights,omitempty"`
		Matrix      *matrix         `json:"matrix,omitempty"`
		Translation offset          `json:"translation,omitzero"`
		Rotation    quad            `json:"rotation,omitzero"`
		Scale       *triple         `json:"scale,omitempty"`
		Extensions  nodeExtensions  `json:"extensions,omitzero"`
		Extras      json.RawMessage `json:"extras,omitempty"`
	}
	nodeExtensions struct {
		Instancing *instancing `json:"EXT_mesh_gpu_instancing,omitempty"`
		Light      *lightUse   `json:"KHR_lights_punctual,omitempty"`
		Visibility *visibility `json:"KHR_node_visibility,omitempty"`
	}
	visibility struct {
		Visible *bool `json:"visible"`
	}
	instancing struct {
		Attributes map[string]integer `json:"attributes"`
	}
	lightUse struct {
		Light integer `json:"light"`
	}
	mesh struct {
		Name       string          `json:"name,omitempty"`
		Primitives list[primitive] `json:"primitives"`
		Weights    []float32       `json:"weights,omitempty"`
		Extras     json.RawMessage `json:"extras,omitempty"`
	}
	skin struct {
		Joints       []integer `json:"joints"`
		InverseBinds *integer  `json:"inverseBindMatrices"`
	}
	primitive struct {
		Attributes map[string]integer       `json:"attributes"`
		Indices    *integer                 `json:"indices,omitempty"`
		Material   *integer                 `json:"material,omitempty"`
		Mode       *integer                 `json:"mode,omitempty"`
		Targets    list[map[string]integer] `json:"targets,omitempty"`
	}
	materialInfo struct {
		Name string `json:"name,omitempty"`
		PBR  struct {
			BaseColor         *quad        `json:"baseColorFactor,omitempty"`
			BaseTexture       *textureInfo `json:"baseColorTexture,omitempty"`
			Metallic          *float32     `json:"metallicFactor,omitempty"`
			Roughness         *float32     `json:"roughnessFactor,omitempty"`
			MetalRoughTexture *textureInfo `json:"metallicRoughnessTexture,omitempty"`
		} `json:"pbrMetallicRoughness"`
		Emissive         triple       `json:"emissiveFactor,omitzero"`
		EmissiveTexture  *textureInfo `json:"emissiveTexture,omitempty"`
		NormalTexture    *textureInfo `json:"normalTexture,omitempty"`
		OcclusionTexture *textureInfo `json:"occlusionTexture,omitempty"`
		AlphaMode        string       `json:"alphaMode,omitempty"`
		AlphaCutoff      *float32     `json:"alphaCutoff,omitempty"`
		DoubleSided      bool         `json:"doubleSided,omitempty"`
		Extensions       struct {
			Strength *emissiveStrength `json:"KHR_materials_emissive_strength,omitempty"`
			Unlit    *struct{}         `json:"KHR_materials_unlit,omitempty"`
			Glossy   *struct {
				Diffuse    *quad        `json:"diffuseFactor"`
				Texture    *textureInfo `json:"diffuseTexture"`
				Glossiness *float32     `json:"glossinessFactor"`
			} `json:"KHR_materials_pbrSpecularGlossiness,omitempty"`
		} `json:"extensions,omitzero"`
		Extras json.RawMessage `json:"extras,omitempty"`
	}
	emissiveStrength struct {
		Factor *float32 `json:"emissiveStrength"`
	}
	textureInfo struct {
		Index      integer  `json:"index"`
		TexCoord   integer  `json:"texCoord,omitempty"`
		Scale      *float32 `json:"scale,omitempty"`    // of a normal map
		Strength   *float32 `json:"strength,omitempty"` // of an occlusion map
		Extensions struct {
			Transform *struct {
				Offset   pair     `json:"offset"`
				Rotation float64  `json:"rotation"`
				Scale    *pair    `json:"scale"`
				TexCoord *integer `json:"texCoord"`
			} `json:"KHR_texture_transform"`
		} `json:"extensions,omitzero"`
	}
	texture struct {
		Source  *integer `json:"source"`
		Sampler *integer `json:"sampler,omitempty"`
	}
	textureSampler struct {
		WrapS integer `json:"wrapS"`
		WrapT integer `json:"wrapT"`
		Mag   integer `json:"magFilter"`
		Min   integer `json:"minFilter"`
	}
	imageInfo struct {
		Name       string   `json:"name,omitempty"`
		URI        string   `json:"uri,omitempty"`
		BufferView *integer `json:"bufferView,omitempty"`
		MimeType   string   `json:"mimeType,omitempty"`
	}
	accessor struct {
		BufferView    *integer  `json:"bufferView,omitempty"`
		ByteOffset    integer   `json:"byteOffset,omitempty"`
		ComponentType integer   `json:"componentType"`
		Normalized    bool      `json:"normalized,omitempty"`
		Count         integer   `json:"count"`
		Type          string    `json:"type"`
		Min           writeOnly `json:"min,omitempty"`
		Max           writeOnly `json:"max,omitempty"`
		Sparse        *struct {
			Count   integer    `json:"count"`
			Indices sparsePart `json:"indices"`
			Values  sparsePart `json:"values"`
		} `json:"sparse,omitempty"`
	}
	sparsePart struct {
		BufferView    integer `json:"bufferView"`
		ByteOffset    integer `json:"byteOffset"`
		ComponentType integer `json:"componentType"`
	}
	bufferView struct {
		Buffer     integer `json:"buffer"`
		ByteOffset integer `json:"byteOffset,omitempty"`
		ByteLength integer `json:"byteLength"`
		ByteStride integer `json:"byteStride,omitempty"`
		Target     integer `json:"target,omitempty"`
		Extensions struct {
			Meshopt *compressedView `json:"EXT_meshopt_compression"`
		} `json:"extensions,omitzero"`
	}
	compressedView struct {
		Buffer     integer `json:"buffer"`
		ByteOffset integer `json:"byteOffset"`
		ByteLength integer `json:"byteLength"`
		ByteStride integer `json:"byteStride"`
		Count      integer `json:"count"`
		Mode       string  `json:"mode"`
		Filter     string  `json:"filter"`
	}
	buffer struct {
		URI        string  `json:"uri,omitempty"`
		ByteLength integer `json:"byteLength"`
	}
)

// Component types, and the targets of buffer views.
const (
	typeInt8    = 5120
	typeUint8   = 5121
	typeInt16   = 5122
	typeUint16  = 5123
	typeUint32  = 5125
	typeFloat32 = 5126

	targetVertices = 34962
	targetIndices  = 34963
)

// Primitive modes.
const (
	modePoints integer = iota
	modeLines
	modeLineLoop
	modeLineStrip
	modeTriangles
	modeTriangleStrip
	modeTriangleFan
)

// The magic numbers of a GLB and its chunks.
const markGLB, markJSON, markBinary = "glTF", "JSON", "BIN\x00"

const (
	extensionInstancing = "EXT_mesh_gpu_instancing"
	extensionLights     = "KHR_lights_punctual"
	extensionMeshopt    = "EXT_meshopt_compression"
	extensionStrength   = "KHR_materials_emissive_strength"
	extensionVisibility = "KHR_node_visibility"
)

// accessorTypes names the accessor types by their widths.
var accessorTypes = []string{1: "SCALAR", "VEC2", "VEC3", "VEC4"}
