package reference

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
)

// A row is one port in a table. The members of an object follow it, under dotted names.
type row struct{ name, kind, fallback, doc string }

func rows(prefix string, ports []Port) []row {
	var all []row
	for _, p := range ports {
		name, kind, leaf := prefix+p.Name, "%s", p
		path := name
		for ; leaf.Element != nil; leaf = *leaf.Element {
			if leaf.Type == "list" {
				kind, path = fmt.Sprintf(kind, "[%s]"), path+"[]"
			} else {
				kind, path = fmt.Sprintf(kind, "{name: %s}"), path+".NAME"
			}
		}
		if leaf.Field {
			leaf.Type += " field"
		}
		r := row{name, fmt.Sprintf(kind, leaf.Type), string(p.Default), p.Doc + limits(leaf)}
		if p.Required {
			r.fallback = required
		}
		all = append(append(all, r), rows(path+".", leaf.Members)...)
	}
	return all
}

const required = "required"

// limits returns a sentence on the values that a port allows, with a space before it.
func limits(p Port) string {
	switch r := p.Range; {
	case len(p.Choices) > 0:
		return " One of: " + strings.Join(p.Choices, ", ") + "."
	case len(p.Extensions) > 0:
		return " Ends in " + strings.Join(p.Extensions, " or ") + "."
	case r == nil:
		return ""
	case r.Max == nil:
		return fmt.Sprintf(" At least %.10g.", *r.Min)
	case r.Min == nil:
		return fmt.Sprintf(" At most %.10g.", *r.Max)
	default:
		return fmt.Sprintf(" From %.10g to %.10g.", *r.Min, *r.Max)
	}
}

func summary(doc string) string {
	if first, _, cut := strings.Cut(doc, ". "); cut {
		return first + "."
	}
	return doc
}

// keywords formats a sentence that lists a node's keywords, if it has any.
func keywords(format string, n Node) string {
	if len(n.Keywords) == 0 {
		return ""
	}
	return fmt.Sprintf(format, "Keywords: "+strings.Join(n.Keywords, ", ")+".")
}

// WriteIndex lists the nodes, a line each.
func WriteIndex(w io.Writer, nodes []Node) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, n := range nodes {
		fmt.Fprintf(table, "%s\t%s\n", n.Type, summary(n.Doc))
	}
	return table.Flush()
}

// WriteText describes the nodes and their ports for a terminal.
func WriteText(w io.Writer, nodes []Node) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for i, n := range nodes {
		if i > 0 {
			fmt.Fprintln(table)
		}
		fmt.Fprintf(table, "%s\n  %s\n%s\nInputs\n", n.Type, n.Doc, keywords("  %s\n", n))
		for _, r := range rows("", n.Inputs) {
			fmt.Fprintf(table, "  %s\t%s\t%s\t%s\n", r.name, r.kind, r.fallback, r.doc)
		}
		fmt.Fprintln(table, "\nOutputs")
		for _, r := range rows("", n.Outputs) {
			fmt.Fprintf(table, "  %s\t%s\t%s\n", r.name, r.kind, r.doc)
		}
		if len(n.Outputs) == 0 {
			fmt.Fprintln(table, "  "+fromFile)
		}
	}
	return table.Flush()
}

const fromFile = "Those of the file that it names."

const preamble = `# Nodes

This page is generated from the node declarations by ~make docs~. ~procgen nodes TYPE~ prints the same text for one node, and ~procgen nodes WORDS~ searches them.

Any port takes a literal or an [expression](expressions.md). A *field* port may also read attributes, such as ~@P~, and so has a value at each point.
The type ~[type]~ is a list, in which a single item needs no brackets. The type ~{name: type}~ is an object with names of your choice.
Every node also takes ~doc~, ~bypass~ and ~seedName~, which [the format](format.md) describes.

| Node | Does |
|---|---|
`

// WriteMarkdown writes the whole reference as a page of the manual.
func WriteMarkdown(w io.Writer, nodes []Node) error {
	cell := strings.NewReplacer("|", `\|`, "\n", " ", "<", `\<`, "*", `\*`, "$", `\$`).Replace
	var b strings.Builder
	b.WriteString(strings.ReplaceAll(preamble, "~", "`"))
	for _, n := range nodes {
		fmt.Fprintf(&b, "| [`%s`](#%s) | %s |\n", n.Type, strings.ToLower(strings.ReplaceAll(n.Type, ".", "")), cell(summary(n.Doc)))
	}
	for _, n := range nodes {
		fmt.Fprintf(&b, "\n## %s\n\n%s\n\n%s| Input | Type | Default | Meaning |\n|---|---|---|---|\n", n.Type, cell(n.Doc), keywords("%s\n\n", n))
		for _, r := range rows("", n.Inputs) {
			if r.fallback != "" && r.fallback != required {
				r.fallback = "`" + strings.ReplaceAll(r.fallback, "|", `\|`) + "`"
			}
			fmt.Fprintf(&b, "| `%s` | %s | %s | %s |\n", r.name, r.kind, r.fallback, cell(r.doc))
		}
		if len(n.Outputs) == 0 {
			b.WriteString("\nOutputs: " + fromFile + "\n")
			continue
		}
		b.WriteString("\n| Output | Type | Meaning |\n|---|---|---|\n")
		for _, r := range rows("", n.Outputs) {
			fmt.Fprintf(&b, "| `%s` | %s | %s |\n", r.name, r.kind, cell(r.doc))
		}
	}
	_, err := io.WriteString(w, b.String())
	return err
}
