import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const colours = HighlightStyle.define([
  { tag: tags.comment, color: "#7c8494", fontStyle: "italic" },
  { tag: tags.keyword, color: "#d89bf2" },
  { tag: tags.meta, color: "#f5a04a" },
  { tag: tags.typeName, color: "#5fd4c0" },
  { tag: tags.string, color: "#b5d98a" },
  { tag: [tags.number, tags.atom], color: "#f2c277" },
  { tag: [tags.propertyName, tags.function(tags.variableName)], color: "#8db8ff" },
  { tag: tags.attributeName, color: "#5fd4c0" },
  { tag: tags.special(tags.variableName), color: "#f58fb0" },
]);

/** The rest is in styles/code.css. */
export const theme = [EditorView.theme({}, { dark: true }), syntaxHighlighting(colours)];
