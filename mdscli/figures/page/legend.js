// The legends, whose entries hide and show their points, and the colour bar.

const MOST_IN_A_COLUMN = 30;
const CROSS = "M-2,-6h4v4h4v4h-4v4h-4v-4h-4v-4h4z";
const TRIANGLE = "M0,-6L6,5H-6z";
// Each shape's outline, and the degrees by which it is turned.
const SWATCHES = {
  circle: ["M-5,0a5,5 0 1,0 10,0a5,5 0 1,0 -10,0", 0],
  square: ["M-5,-5h10v10h-10z", 0],
  diamond: ["M-4.5,-4.5h9v9h-9z", 45],
  cross: [CROSS, 0],
  x: [CROSS, 45],
  star: ["M0,-7L1.6,-2.2H6.7L2.5,0.8L4.1,5.7L0,2.7L-4.1,5.7L-2.5,0.8L-6.7,-2.2H-1.6z", 0],
  pentagon: ["M0,-6L5.7,-1.9L3.5,4.9H-3.5L-5.7,-1.9z", 0],
  hexagon: ["M0,-6L5.2,-3V3L0,6L-5.2,3V-3z", 0],
  "triangle-up": [TRIANGLE, 0],
  "triangle-right": [TRIANGLE, 90],
  "triangle-down": [TRIANGLE, 180],
  "triangle-left": [TRIANGLE, 270],
};

class Legend {
  constructor(parent, key, changed) {
    this.key = key;
    this.changed = changed;
    this.hidden = new Set();
    const section = element(parent, "section", "legend");
    element(section, "h2", "", key.title);
    const entries = element(section, "div", "entries");
    const columns = Math.ceil(key.labels.length / MOST_IN_A_COLUMN);
    entries.style.setProperty("--rows", Math.ceil(key.labels.length / columns));
    this.buttons = key.labels.map((label, code) => {
      const button = element(entries, "button");
      const [d, degrees] = SWATCHES[key.shapes[code]];
      const swatch = svgElement(button, "svg", { viewBox: "-7 -7 14 14" });
      svgElement(swatch, "path", { d, fill: key.colours[code], transform: `rotate(${degrees})` });
      element(button, "span", "", label);
      button.title = "Click to hide or show; double-click to show it alone";
      button.ariaPressed = true;
      button.onclick = () => this.toggle(code);
      button.ondblclick = () => this.isolate(code);
      return button;
    });
  }

  shows(row) {
    return !this.hidden.has(this.key.codes[row]);
  }

  toggle(code) {
    if (!this.hidden.delete(code)) this.hidden.add(code);
    this.show();
  }

  // This entry alone or, if it is alone already, all of them.
  isolate(code) {
    const others = [...this.key.labels.keys()].filter((other) => other !== code);
    const isAlone = !this.hidden.has(code) && this.hidden.size === others.length;
    this.hidden = new Set(isAlone ? [] : others);
    this.show();
  }

  show() {
    this.buttons.forEach((button, code) => (button.ariaPressed = !this.hidden.has(code)));
    this.changed();
  }
}

function addColourBar(parent, { title, colours, ticks }) {
  const section = element(parent, "section");
  element(section, "h2", "", title);
  const bar = element(section, "div", "bar");
  bar.style.background = `linear-gradient(to top, ${colours.join()})`;
  bar.style.setProperty("--letters", Math.max(...ticks.map(([, text]) => text.length)));
  for (const [position, text] of ticks) element(bar, "span", "", text).style.bottom = `${100 * position}%`;
}
