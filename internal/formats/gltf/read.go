package gltf

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/headroom"
	"github.com/procgen/procgen/internal/formats"
	"github.com/procgen/procgen/internal/formats/meshopt"
	"github.com/procgen/procgen/internal/source/assets"
	"github.com/procgen/procgen/material"
)

type reader struct {
	formats.Source
	parsed
	omitted formats.Omissions
	chunk   []byte // a GLB's own buffer

	buffers, views map[integer][]byte // views holds those that were compressed
	columns        map[integer]geometry.Column
	rgba           map[integer]geometry.Column // of the RGB accessors
	estimated      map[integer]bool            // accessors
	decoded, zeros float64                     // the decoded bytes of those accessors, and the elements of those that have no data
	materials      map[materialKey]*material.Material
	textures       map[textureKey]*material.Texture
	semantics      map[string]bool // every attribute seen
	scratch        []uint32        // zero between uses
}

// maxObjects bounds the memory that parsing takes, since {} becomes a struct fifty times its size.
const maxObjects = 2_000_000

// The approximate memory that parsing takes for each object and number, including the copies that a growing slice leaves.
const objectBytes, numberBytes = 800, 32

// Read returns the default scene of a glTF or GLB file. Without a Time, it has the pose that it has when no animation plays.
func Read(source formats.Source) (g geometry.Geometry, err error) {
	open := load
	if source.Time != nil {
		open = loadOnce
	}
	m, err := open(source)
	if err == nil {
		g, err = m.pose(source)
	}
	if _, located := errors.AsType[*diag.Diagnostic](err); err != nil && !located {
		err = fmt.Errorf("%s: %w", source.File.Name, err)
	}
	return g, err
}

func load(source formats.Source) (*model, error) {
	r := &reader{Source: source, buffers: map[integer][]byte{}, views: map[integer][]byte{}, columns: map[integer]geometry.Column{},
		rgba: map[integer]geometry.Column{}, estimated: map[integer]bool{}, materials: map[materialKey]*material.Material{},
		textures: map[textureKey]*material.Texture{}, semantics: map[string]bool{}}
	if err := r.parse(); err != nil {
		return nil, err
	}
	if r.AllFiles {
		for i := range r.Buffers {
			_, _ = r.buffer(integer(i)) // An error is reported if the buffer is used.
		}
	}
	m, err := r.model()
	if err == nil {
		r.Report(&r.omitted)
	}
	return m, err
}

// loadOnce keeps a model with its file, for every time and origin. Each later user gets the warnings and the dependencies
// that reading it gave.
func loadOnce(source formats.Source) (*model, error) {
	type options struct {
		only, animation      string
		materials, instances bool
	}
	type loaded struct {
		*model
		warnings diag.List
		files    []*assets.File
	}
	first := false
	kept, err := assets.Derive(source.File, options{source.Only, source.Animation, source.Materials, source.Instances}, func() (loaded, error) {
		first = true
		warnings, files := len(source.Warnings), len(source.Files())
		m, err := load(source)
		return loaded{m, slices.Clone(source.Warnings[warnings:]), slices.Clone(source.Files()[files:])}, err
	})
	if !first {
		source.DependOn(kept.files...)
		for _, warning := range kept.warnings {
			source.Warn(source.Locate("file").Warnf("%s", warning.Message))
		}
	}
	return kept.model, err
}

func (r *reader) parse() error {
	text := r.File.Data
	if len(text) == 0 {
		return errors.New("the file is empty")
	}
	if bytes.HasPrefix(text, []byte(markGLB)) {
		var err error
		if text, r.chunk, err = chunks(text); err != nil {
			return err
		}
	} else if strings.EqualFold(path.Ext(r.File.Name), ".glb") && !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		return fmt.Errorf("byte 0: a GLB begins with %q, but this begins with %.20q", markGLB, text)
	}
	source := assets.Decode(r.File.Name, text)
	if strings.Count(source.Text, "{") > maxObjects {
		return fmt.Errorf("it is over the limit of %d JSON objects", maxObjects)
	}
	if size := objectBytes*strings.Count(source.Text, "{") + numberBytes*strings.Count(source.Text, ","); int64(size) > 2*headroom.Reading() {
		return headroom.ErrReading()
	}
	const copies = 3 // of the text, which may hold large buffers as data URIs
	if err := r.Reserve(copies * float64(len(text))); err != nil {
		return err
	}
	defer func() { _ = r.Reserve(-(copies - 1) * float64(len(text))) }() // only cancellation can fail it, which the next reservation reports
	err := json.Unmarshal([]byte(source.Text), &r.parsed)
	if fault, ok := errors.AsType[*json.SyntaxError](err); ok {
		return source.Span(int(fault.Offset)-1, int(fault.Offset)).Errorf("this is not valid JSON: %w", fault)
	}
	if version := r.Asset.Version; !strings.HasPrefix(version, "2.") && (err == nil || version != "") {
		return fmt.Errorf("asset.version is %q, and only glTF 2 can be read", version)
	}
	if least := r.Asset.MinVersion; least != "" && least != "2.0" {
		return fmt.Errorf("asset.minVersion is %q, and only glTF 2.0 can be read", least)
	}
	if _, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return locate("", []byte(source.Text), reflect.TypeFor[parsed]())
	}
	if err != nil {
		return err
	}
	return r.checkExtensions()
}

// chunks returns the JSON and the buffer of a GLB.
func chunks(data []byte) (text, buffer []byte, err error) {
	const header, chunkHeader = 12, 8
	if len(data) < header {
		return nil, nil, fmt.Errorf("byte %d: the file is cut short in its header", len(data))
	}
	if version := binary.LittleEndian.Uint32(data[4:]); version != 2 {
		return nil, nil, fmt.Errorf("byte 4: this is GLB version %d, and only 2 can be read", version)
	}
	length := int64(binary.LittleEndian.Uint32(data[8:]))
	if length > int64(len(data)) {
		return nil, nil, fmt.Errorf("byte 8: the file is cut short: it has %d of its %d bytes", len(data), length)
	}
	for at := int64(header); at+chunkHeader <= length; {
		start := at + chunkHeader
		end := start + int64(binary.LittleEndian.Uint32(data[at:]))
		switch mark := string(data[at+4 : start]); {
		case end > length:
			return nil, nil, fmt.Errorf("byte %d: this chunk ends at byte %d, past the file's %d", at, end, length)
		case mark == markJSON && text == nil:
			text = bytes.TrimRight(data[start:end], "\x00") // some writers pad with zeros
		case mark == markBinary && buffer == nil:
			buffer = data[start:end]
		}
		at = end
	}
	if text == nil {
		return nil, nil, fmt.Errorf("byte %d: there is no JSON chunk", header)
	}
	return text, buffer, nil
}

// fetch returns what a URI holds, or the file of the package that it names.
func (r *reader) fetch(uri string) ([]byte, error) {
	if rest, ok := strings.CutPrefix(uri, "data:"); ok {
		kind, data, _ := strings.Cut(rest, ",")
		data, err := url.PathUnescape(data)
		if err != nil || !strings.HasSuffix(kind, ";base64") {
			return []byte(data), err
		}
		return base64.RawStdEncoding.DecodeString(strings.TrimRight(data, "="))
	}
	if strings.Contains(uri, "://") {
		return nil, fmt.Errorf("%q is outside the package; give a relative path", uri)
	}
	if name, err := url.PathUnescape(uri); err == nil { // otherwise the writer did not escape it
		uri = name
	}
	file, err := r.OpenRelative(r.File, uri)
	if err != nil {
		return nil, errors.New(formats.Reason(err))
	}
	return file.Data, nil
}

func (r *reader) buffer(i integer) ([]byte, error) {
	if data, ok := r.buffers[i]; ok {
		return data, nil
	}
	b, err := r.Buffers.at("buffers", i)
	if err != nil {
		return nil, err
	}
	var data []byte
	if b.URI != "" {
		if data, err = r.fetch(b.URI); err != nil {
			return nil, fmt.Errorf("buffers[%d].uri: %w", i, err)
		}
	} else if i == 0 {
		data = r.chunk
	}
	if integer(len(data)) < b.ByteLength {
		return nil, fmt.Errorf("buffers[%d] has only %d of its %d bytes", i, len(data), b.ByteLength)
	}
	r.buffers[i] = data
	return data, nil
}

func (r *reader) view(i integer) (data []byte, stride integer, err error) {
	v, err := r.BufferViews.at("bufferViews", i)
	if err != nil {
		return nil, 0, err
	}
	if v.Extensions.Meshopt == nil {
		data, err = r.span(i, v.Buffer, v.ByteOffset, v.ByteLength)
	} else if data = r.views[i]; data == nil {
		data, err = r.decompress(i, v.Extensions.Meshopt)
		r.views[i] = data
	}
	return data, v.ByteStride, err
}

// span returns the bytes of a buffer that a view names.
func (r *reader) span(view, buffer, offset, length integer) ([]byte, error) {
	data, err := r.buffer(buffer)
	if err != nil {
		return nil, err
	}
	if end := offset + length; end > integer(len(data)) {
		return nil, fmt.Errorf("bufferViews[%d] ends at byte %d, past its buffer's %d", view, end, len(data))
	}
	return data[offset:][:length], nil
}

// decompress returns the bytes of a compressed view. Its own buffer, which is a fallback, is never read.
func (r *reader) decompress(view integer, c *compressedView) ([]byte, error) {
	data, err := r.span(view, c.Buffer, c.ByteOffset, c.ByteLength)
	if err != nil {
		return nil, err
	}
	layout := meshopt.Layout{Mode: c.Mode, Filter: c.Filter, Count: int64(c.Count), Stride: int64(c.ByteStride)}
	size, err := layout.Size(data)
	if err == nil {
		err = r.Reserve(float64(size))
	}
	if err == nil {
		data, err = layout.Decode(data)
	}
	if err != nil {
		return nil, fmt.Errorf("bufferViews[%d].extensions.%s: %w", view, extensionMeshopt, err)
	}
	return data, nil
}
