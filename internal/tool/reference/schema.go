package reference

import (
	"encoding/json"
	"math"

	"github.com/procgen/procgen/internal/engine/program"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/operator"
)

type object = map[string]any

// Schema returns the JSON Schema of a graph file that may use the types. It checks structure and literals;
// what expressions mean is for `procgen check`.
func Schema(types []*operator.Type) map[string]any {
	definitions := object{
		"expression": object{"description": "An expression.", "anyOf": []any{object{"type": "string"}, ref("wrapped")}},
		"wrapped": object{"type": "object", "required": []string{"expr"}, "additionalProperties": false,
			"properties": object{"expr": object{"description": "An expression.", "type": []string{"string", "number", "boolean", "array"}}}},
		"vector": object{"type": "array", "minItems": 2, "maxItems": 4, "items": object{"type": []string{"number", "string", "boolean", "array"}}},
		"ramp": object{"type": "object", "required": []string{"keys"}, "additionalProperties": false, "properties": object{
			"keys": object{"description": "Each is [t, value], or [t, value, interpolation, in, out].",
				"type": "array", "items": object{"type": "array", "minItems": 2, "maxItems": 5}},
			"interpolation": object{"anyOf": []any{object{"enum": program.Interpolations()}, ref("wrapped")}, "default": "linear"},
			"repeat":        object{"type": []string{"boolean", "string"}, "default": false},
			"samples":       object{"description": "Bakes the ramp to so many even samples from 0 to span.", "type": []string{"integer", "string"}},
			"span":          object{"type": []string{"number", "string"}, "default": 1},
		}},
	}
	var names, cases []any
	for _, t := range types {
		definitions["node."+t.Name] = nodeSchema(t)
		names = append(names, t.Name)
		cases = append(cases, object{
			"if":   object{"required": []string{"type"}, "properties": object{"type": object{"const": t.Name}}},
			"then": ref("node." + t.Name),
		})
	}
	definitions["node"] = object{"type": "object", "required": []string{"type"}, "properties": object{"type": object{"enum": names}}, "allOf": cases}

	settings, input := program.Records()
	inputSchema := portSchema(&input)
	properties(inputSchema)["default"] = object{"description": "Its value when the host gives none."}
	file := portSchema(&settings)
	file["$schema"], file["title"], file["definitions"] = "http://json-schema.org/draft-07/schema#", "procgen graph", definitions
	file["allowComments"], file["allowTrailingCommas"] = true, true // read by editors built on VS Code's JSON service
	top := properties(file)
	top["procGraph"] = object{"description": "The format version.", "const": program.FormatVersion}
	top["inputs"] = named("What a host or an outer graph may set, read as $NAME.", inputSchema)
	top["nodes"] = named("The nodes, by name.", ref("node"))
	top["outputs"] = named(program.OutputType.Doc, portSchema(&program.OutputType.Inputs))
	top["view"] = described(portSchema(&program.ViewType.Inputs), program.ViewType.Doc)
	top["stage"] = described(portSchema(&program.StageType.Inputs), program.StageType.Doc)
	top["layout"] = named("Where an editor shows each node.", object{"type": "array", "minItems": 2, "maxItems": 2, "items": object{"type": "number"}})
	top["annotations"] = named("The frames and notes that an editor shows among the nodes.", portSchema(program.AnnotationRecord()))
	inline := object{}
	for _, key := range []string{"doc", "inputs", "nodes", "outputs", "layout", "annotations"} {
		inline[key] = top[key]
	}
	top["graphs"] = named("Subgraphs, by name. A graph port looks here before it looks for a file.",
		object{"type": "object", "properties": inline, "additionalProperties": false})
	return file
}

func ref(name string) object          { return object{"$ref": "#/definitions/" + name} }
func properties(record object) object { return record["properties"].(object) }

func named(doc string, entry object) object {
	return object{"description": doc, "type": "object", "additionalProperties": entry}
}

func described(schema object, doc string) object {
	if doc != "" {
		schema["description"] = doc
	}
	return schema
}

func nodeSchema(t *operator.Type) object {
	schema := described(portSchema(&t.Inputs), t.Doc)
	keys := properties(schema)
	keys["type"] = object{"description": t.Doc, "const": t.Name}
	keys["doc"] = object{"description": "A note for readers.", "type": "string"}
	keys["bypass"] = object{"description": "Passes the node's first input through.", "type": "boolean"}
	keys["seedName"] = object{"description": "Seeds the node's random values, in place of its name.", "type": "string"}
	if required, ok := schema["required"]; ok {
		delete(schema, "required")
		schema["if"] = object{"required": []string{"bypass"}, "properties": object{"bypass": object{"const": true}}}
		schema["else"] = object{"required": required}
	}
	return schema
}

func portSchema(p *operator.Port) object {
	var schema object
	switch p.Form {
	case operator.Single:
		schema = object{"anyOf": spellings(p)}
		if p.Varied {
			end := object{"anyOf": append(spellings(p), ref("ramp"))}
			schema["anyOf"] = append(spellings(p), ref("ramp"), object{"type": "object", "required": []string{"min", "max"},
				"additionalProperties": false, "properties": object{"min": end, "max": end}})
		}
	case operator.List:
		element := portSchema(p.Element)
		schema = object{"anyOf": []any{object{"type": "array", "items": element}, element}}
	case operator.Table:
		schema = object{"type": "object", "additionalProperties": portSchema(p.Element)}
	case operator.Record:
		members, required := object{}, []string(nil)
		for i, member := range p.Members {
			members[member.Name] = portSchema(&p.Members[i])
			if member.Required {
				required = append(required, member.Name)
			}
		}
		schema = object{"type": "object", "properties": members, "additionalProperties": false}
		if required != nil {
			schema["required"] = required
		}
	}
	if p.Default != "" {
		schema["default"] = json.RawMessage(p.Default)
	}
	return described(schema, p.Doc)
}

// spellings returns the ways to write one value.
func spellings(p *operator.Port) []any {
	number := object{"type": "number"}
	if p.Range.Set && !math.IsInf(p.Range.Min, 0) {
		number["minimum"] = p.Range.Min
	}
	if p.Range.Set && !math.IsInf(p.Range.Max, 0) {
		number["maximum"] = p.Range.Max
	}
	boolean, expression := object{"type": "boolean"}, ref("expression")
	switch p.Type {
	case expr.Text:
		if len(p.Choices) > 0 {
			return []any{object{"enum": p.Choices}, ref("wrapped")}
		}
	case expr.Float, expr.Int, expr.Bool:
		return []any{number, boolean, expression}
	case expr.Vec2, expr.Vec3, expr.Vec4:
		return []any{ref("vector"), number, expression}
	case expr.RampType:
		return []any{ref("ramp"), expression}
	case expr.Unknown:
		return []any{number, boolean, ref("vector"), ref("ramp"), expression}
	}
	return []any{expression}
}
