// Package gltf reads glTF 2.0, as JSON or GLB, and writes GLB. Its space, winding, colours and uv are procgen's own.
package gltf

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/procgen/procgen/vec"
)

// The parts of the specification's schema that are read or written.
type (
	document struct {
		Asset struct {
			Version   string `json:"version"`
			Generator string `json:"generator,omitempty"`
		} `json:"asset"`
		ExtensionsUsed     list[string]     `json:"extensionsUsed,omitempty"`
		ExtensionsRequired list[string]     `json:"extensionsRequired,omitempty"`
		Scene              whole            `json:"scene"`
		Scenes             list[scene]      `json:"scenes,omitempty"`
		Nodes              list[sceneNode]  `json:"nodes,omitempty"`
		Meshes             list[mesh]       `json:"meshes,omitempty"`
		Materials          list[appearance] `json:"materials,omitempty"`
		Textures           list[texture]    `json:"textures,omitempty"`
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
		Matrix      *vec.Mat4       `json:"matrix,omitempty"`
		Translation vec.Vec3        `json:"translation,omitzero"`
		Rotation    vec.Vec4        `json:"rotation,omitzero"`
		Scale       *vec.Vec3       `json:"scale,omitempty"`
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
			BaseColor     *vec.Vec4   `json:"baseColorFactor,omitempty"`
			BaseTexture   *textureUse `json:"baseColorTexture,omitempty"`
			Metallic      *float32    `json:"metallicFactor,omitempty"`
			Roughness     *float32    `json:"roughnessFactor,omitempty"`
			FinishTexture *textureUse `json:"metallicRoughnessTexture,omitempty"`
		} `json:"pbrMetallicRoughness"`
		Emissive        vec.Vec3    `json:"emissiveFactor,omitzero"`
		EmissiveTexture *textureUse `json:"emissiveTexture,omitempty"`
		AlphaMode       string      `json:"alphaMode,omitempty"`
		DoubleSided     bool        `json:"doubleSided,omitempty"`
		Extensions      struct {
			Strength *emissiveStrength `json:"KHR_materials_emissive_strength,omitempty"`
			Glossy   *struct {
				Diffuse    *vec.Vec4   `json:"diffuseFactor"`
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
				Offset   vec.Vec2  `json:"offset"`
				Rotation float64   `json:"rotation"`
				Scale    *vec.Vec2 `json:"scale"`
				TexCoord *whole    `json:"texCoord"`
			} `json:"KHR_texture_transform"`
		} `json:"extensions,omitzero"`
	}
	texture struct {
		Source *whole `json:"source"`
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

// A whole is an index, count or offset. It is below 2³¹, so no sum or product of two overflows. JSON may spell it 3.0.
type whole int64

func (w *whole) UnmarshalJSON(text []byte) error {
	x, err := strconv.ParseFloat(string(text), 64)
	if err != nil || x < 0 || x > math.MaxInt32 || x != math.Trunc(x) {
		return &json.UnmarshalTypeError{Value: fmt.Sprintf("%.40s", text), Type: reflect.TypeFor[whole]()}
	}
	*w = whole(x)
	return nil
}

// writeOnly is numbers that a reader has no use for.
type writeOnly []float32

func (*writeOnly) UnmarshalJSON([]byte) error { return nil }

// A list is an array whose faults name their element, and whose reading stops at the first.
type list[T any] []T

func (l *list[T]) UnmarshalJSON(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	if open, err := decoder.Token(); err != nil || open == nil {
		return err
	} else if open != json.Delim('[') {
		return &json.UnmarshalTypeError{Value: "something other than an array", Type: reflect.TypeFor[list[T]]()}
	}
	for decoder.More() {
		var element *T
		err := decoder.Decode(&element)
		if err == nil && element == nil {
			err = &json.UnmarshalTypeError{Value: "null", Type: reflect.TypeFor[T]()}
		}
		if fault, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			fault.Field = strings.TrimSuffix(fmt.Sprintf("[%d].%s", len(*l), fault.Field), ".")
		}
		if err != nil {
			return err
		}
		*l = append(*l, *element)
	}
	return nil
}

// at returns the element that a reference names.
func (l list[T]) at(name string, i whole) (*T, error) {
	if i >= whole(len(l)) {
		return nil, fmt.Errorf("there is no %s[%d]: the file has %d", name, i, len(l))
	}
	return &l[i], nil
}

// add appends an element and returns its index.
func (l *list[T]) add(element T) whole {
	*l = append(*l, element)
	return whole(len(*l) - 1)
}

// or returns what p points at, or else the schema's default.
func or[T any](p *T, absent T) T {
	if p == nil {
		return absent
	}
	return *p
}
