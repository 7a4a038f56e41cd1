"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

// Strings among the children become text nodes, never markup.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

const COLOURS = ["#2f74b5", "#2e8b6a", "#c8702a", "#8a5cb8", "#c04b6b", "#7c8a2b", "#2a97a8", "#8c6a4f"];
const colour = (index) => COLOURS[index % COLOURS.length];
