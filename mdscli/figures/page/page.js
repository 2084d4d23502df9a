// The page around the panels: the captions, the hover, and saving the view.

const MOST_ALSO_NAMED = 20;
const TIP_GAP = 12; // pixels from its point
const SAVED_SCALE = 2;

class Page {
  constructor() {
    this.figure = element(document.body, "div", "figure");
    this.figure.style.fontSize = `${scene.fontSize}px`;
    if (scene.figsize)
      Object.assign(this.figure.style, { width: `${scene.figsize[0]}in`, minHeight: `${scene.figsize[1]}in` });
    if (scene.title) element(this.figure, "h1", "", scene.title);
    for (const line of scene.caption) element(this.figure, "p", "caption", line);
    const main = element(this.figure, "main");
    const panels = element(main, "div", scene.panels.length > 1 ? "panels several" : "panels");
    const aside = element(main, "aside");
    if (scene.notes.length) element(this.figure, "p", "notes", scene.notes.join(" "));
    this.tip = Object.assign(element(this.figure, "div", "tip"), { hidden: true });

    if (scene.bar) addColourBar(aside, scene.bar);
    this.legends = scene.keys.map(
      (key) => new Legend(aside, key, () => this.panels.forEach((panel) => panel.update())),
    );
    this.panels = scene.panels.map((data) => new Panel(panels, data, this));
    panels.style.setProperty("--narrowest", `${24 * Math.max(this.panels[0].aspect, 1)}em`); // wide maps are stacked
    window.addEventListener("scroll", () => this.hideTip());
  }

  isShown(row) {
    return this.legends.every((legend) => legend.shows(row));
  }

  // A line that has a group's colour goes with that group, whose legend is the first.
  hasColour(code) {
    return code === null || !this.legends[0].hidden.has(code);
  }

  // The first row in full, then the others that lie on its spot.
  showTip([row, ...others], values, x, y) {
    const { tip } = this;
    tip.replaceChildren();
    if (scene.ids) element(tip, "b", "", scene.ids[row]);
    const cells = scene.hover.map((column) => [column.name, column.values[column.codes[row]]]);
    for (const [name, value] of [...cells, ...values]) element(tip, "div", "", `${name}: ${value}`);
    if (others.length) {
      const names = scene.ids
        ? others
            .sort((one, other) => one - other)
            .slice(0, MOST_ALSO_NAMED)
            .map((other) => scene.ids[other])
        : [];
      const list = names.length ? `: ${names.join(", ")}${others.length > names.length ? ", …" : ""}` : "";
      element(element(tip, "div"), "i", "", `${others.length} more on this spot${list}`);
    }
    tip.style.borderLeftColor = scene.palette[scene.colourCodes[row]];
    tip.hidden = false;
    // After its point if there is room, or else before it, and never off the screen.
    const start = (at, length, room) =>
      at + TIP_GAP + length < room ? at + TIP_GAP : Math.max(at - TIP_GAP - length, 0);
    tip.style.left = `${start(x, tip.offsetWidth, document.documentElement.clientWidth)}px`;
    tip.style.top = `${start(y, tip.offsetHeight, window.innerHeight)}px`;
  }

  hideTip() {
    this.tip.hidden = true;
  }

  // A copy of the whole page, with a still picture for each plot, is drawn as an SVG image and saved as PNG.
  async save() {
    this.hideTip();
    const { offsetWidth: width, offsetHeight: height } = this.figure;
    const copy = this.figure.cloneNode(true);
    copy.prepend(document.getElementById("look").cloneNode(true));
    for (const [place, plot] of copy.querySelectorAll(".plot").entries()) {
      const live = this.panels[place].plot;
      const size = { width: live.clientWidth, height: live.clientHeight };
      const src = await Plotly.toImage(live, { format: "png", scale: SAVED_SCALE, ...size });
      plot.parentNode.style.minHeight = `${size.height}px`;
      plot.replaceWith(Object.assign(new Image(), { src, className: "plot" }));
    }
    const svg = svgElement(document.createDocumentFragment(), "svg", { width, height });
    svgElement(svg, "foreignObject", { width, height }).append(copy);
    const image = new Image();
    // Control characters, which HTML allows, would make the SVG unreadable.
    const markup = new XMLSerializer().serializeToString(svg).replace(/[\x00-\x08\x0b-\x1f]/g, " ");
    image.src = `data:image/svg+xml,${encodeURIComponent(markup)}`;
    await image.decode();
    const canvas = Object.assign(document.createElement("canvas"), {
      width: SAVED_SCALE * width,
      height: SAVED_SCALE * height,
    });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    Object.assign(document.createElement("a"), { href: canvas.toDataURL(), download: "mds.png" }).click();
  }
}

const page = new Page();
