// One panel: plotly draws its axes, points and lines, and its labels lie on top. Lengths are in pixels.

const WEBGL_FROM = 3000; // points
const POINTS_WHILE_TURNING = 2000;
const LEAST_OPACITY = 0.8; // fainter points could be taken for those of a paler group
const TRIANGLE_SIZE = 1.3; // so that it looks as heavy as a circle
const SAME_SPOT = 2;
const TOOLBAR_HEIGHT = 28;
const PIXELS_PER_POINT = 4 / 3;

function element(parent, tag, className = "", text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

function coordinates(points) {
  return { x: points.map((point) => point[0]), y: points.map((point) => point[1] ?? null) };
}

class Panel {
  // `page` knows which rows are hidden, shows the hover, and saves the view.
  constructor(parent, data, page) {
    this.data = data;
    this.page = page;
    this.turning = data.axisTitles.length === 3 ? new Turning(data.bounds) : null;
    this.bounds = this.turning?.bounds ?? data.bounds;
    this.type = data.points.length >= WEBGL_FROM ? "scattergl" : "scatter";

    const section = element(parent, "section", this.turning ? "panel turnable" : "panel");
    const header = element(section, "header");
    if (data.title) element(header, "h2", "", data.title);
    for (const line of data.caption) element(header, "p", "", line);
    element(section, "p", "across", this.turning ? "Drag to turn" : data.axisTitles[0]);
    if (!this.turning) element(section, "p", "up", data.axisTitles[1]);
    const frame = element(section, "div", "frame");
    this.aspect = scene.isMap ? Math.min(this.span(0) / this.span(1), 2) : 1.2;
    frame.style.setProperty("--aspect", Math.max(0.8, Math.min(this.aspect, data.labels.length ? 1 : 1.3)));
    this.plot = element(frame, "div", "plot");
    this.labels = svgElement(frame, "svg", { class: "labels" });
    if (this.turning) this.turnByDragging();
    new ResizeObserver(() => this.start()).observe(frame);
  }

  span(axis) {
    return this.bounds[1][axis] - this.bounds[0][axis];
  }

  project(point) {
    return this.turning ? this.turning.project(point) : point;
  }

  // Draws it anew, with the whole map in view.
  async start() {
    const save = { name: "Save as PNG", icon: Plotly.Icons.camera, click: () => this.page.save() };
    const moving = this.turning ? [] : ["zoom2d", "pan2d"];
    await Plotly.newPlot(this.plot, this.traces(), this.layout(), {
      modeBarButtons: [[save, ...moving, "zoomIn2d", "zoomOut2d", "resetScale2d"]],
      displayModeBar: scene.panels.length === 1 ? true : "hover",
      displaylogo: false,
      showTips: false,
      doubleClick: "reset",
      scrollZoom: scene.panels.length === 1, // several may need the wheel to scroll the page
    });
    this.plot.on("plotly_relayouting", () => this.labels.replaceChildren());
    this.plot.on("plotly_relayout", () => this.placeLabels());
    this.plot.on("plotly_hover", (event) => this.hover(event));
    this.plot.on("plotly_click", (event) => this.hover(event));
    this.plot.on("plotly_unhover", () => this.page.hideTip());
    this.placeLabels();
  }

  // Draws other points, or from another side, at the same scale.
  async update(most = Infinity) {
    await Plotly.react(this.plot, this.traces(most), this.plot.layout);
    this.placeLabels();
  }

  layout() {
    const { clientWidth: width, clientHeight: height } = this.plot;
    const em = scene.fontSize;
    const digits = Math.max(...this.bounds.map(([, y]) => Math.min(String(+y.toPrecision(2)).length, 7)));
    const forTicks = this.turning ? { l: 0, b: 0 } : { l: (1.1 + 0.55 * digits) * em, b: 1.8 * em };
    const margin = { t: TOOLBAR_HEIGHT, r: 4, ...forTicks };
    const inner = [width - margin.l - margin.r, height - margin.t - margin.b];
    const padding = (this.data.labels.length ? 2.2 : 1.2) * em;
    const units = inner.map((length, axis) => this.span(axis) / Math.max(length - 2 * padding, 1));
    const [xaxis, yaxis] = inner.map((length, axis) => {
      const half = ((scene.isMap ? Math.max(...units) : units[axis]) * length) / 2;
      const centre = this.bounds[0][axis] + this.span(axis) / 2;
      const hasTicks = Boolean(this.data.axisTitles[axis]);
      const look = { zeroline: false, showgrid: false, showline: true, mirror: true, exponentformat: "e" };
      const ticks = { ticks: hasTicks ? "outside" : "", ticklen: 4, showticklabels: hasTicks };
      return { range: [centre - half, centre + half], visible: !this.turning, ...look, ...ticks };
    });
    if (scene.isMap) yaxis.scaleanchor = "x";
    if (this.data.countsAcross) xaxis.dtick = Math.ceil(this.span(0) / 12);
    const font = { family: getComputedStyle(this.plot).fontFamily, size: 0.85 * em, color: scene.marker.ink };
    const behaviour = { dragmode: this.turning ? false : "pan", hovermode: "closest" };
    return { width, height, margin, xaxis, yaxis, font, ...behaviour, paper_bgcolor: "#fff0", showlegend: false };
  }

  traces(most = Infinity) {
    const { points, rows, context, lines } = this.data;
    this.shown = rows.flatMap((row, place) =>
      place < most && this.page.isShown(row) ? [{ row, point: this.project(points[place]) }] : [],
    );
    if (this.turning) this.shown.sort((one, other) => one.point[2] - other.point[2]);
    const visible = [...(this.turning?.lines() ?? []), ...lines.filter((line) => this.page.hasColour(line.group))];
    const pale = { color: scene.marker.pale, size: 0.7 * scene.marker.diameter };
    return [
      { ...coordinates(context.map((point) => this.project(point))), mode: "markers", marker: pale, hoverinfo: "skip" },
      ...visible.filter((line) => !line.on_top).flatMap((line) => this.lineTraces(line)),
      {
        ...coordinates(this.shown.map(({ point }) => point)),
        name: "points",
        mode: "markers",
        marker: this.marker(),
        hoverinfo: "none",
      },
      ...visible.filter((line) => line.on_top).flatMap((line) => this.lineTraces(line)),
    ].map((trace) => ({ type: this.type, ...trace }));
  }

  // All groups are in one trace, in shuffled order: a trace of its own would put each over those before it.
  marker() {
    const { palette, shapes, backdrop } = scene;
    const each = (value) => this.shown.map(({ row, point }) => value(row, point));
    const diameter = Math.max(1.15 * scene.marker.diameter, 2.5);
    const opacity = Math.max(scene.marker.opacity, LEAST_OPACITY);
    const shape = (row) => shapes?.names[shapes.codes[row]] ?? "circle";
    const nearness = (point) => (this.turning ? 1 + (0.3 * point[2]) / this.turning.radius : 1);
    const size = (row, point) => diameter * nearness(point) * (shape(row).startsWith("triangle") ? TRIANGLE_SIZE : 1);
    const last = Math.max(palette.length - 1, 1);
    return {
      color: each((row) => scene.colourCodes[row]),
      colorscale: Array.from({ length: last + 1 }, (_, code) => [code / last, palette[code] ?? palette[0]]),
      cmin: 0,
      cmax: last,
      symbol: shapes ? each(shape) : "circle",
      size: shapes || this.turning ? each(size) : diameter,
      opacity: backdrop.count ? each((row) => (row < backdrop.count ? backdrop.opacity : 1)) : opacity,
      line: { color: "white", width: this.type === "scatter" ? 0.5 : 0 },
    };
  }

  lineTraces(line) {
    const trace = {
      ...coordinates(line.points.map((point) => this.project(point))),
      mode: "lines",
      line: { color: line.colour, width: line.width * PIXELS_PER_POINT },
      opacity: line.opacity,
      hoverinfo: "skip",
    };
    if (line.fill_opacity) {
      const alpha = Math.round(255 * line.fill_opacity)
        .toString(16)
        .padStart(2, "0");
      Object.assign(trace, { fill: "toself", fillcolor: line.colour + alpha });
    }
    if (!line.heads) return [trace];
    const heads = line.heads.map((head) => head.map((point) => this.project(point)));
    const angle = heads.map(([from, tip]) => (Math.atan2(tip[0] - from[0], tip[1] - from[1]) * 180) / Math.PI);
    const marker = { symbol: "arrow", angle, size: 9, color: line.colour };
    return [
      trace,
      { ...coordinates(heads.map(([, tip]) => tip)), type: "scatter", mode: "markers", marker, hoverinfo: "skip" },
    ];
  }

  // Where a projected point is in the frame, at the present zoom.
  onScreen([x, y]) {
    const { xaxis, yaxis } = this.plot._fullLayout;
    return [xaxis._offset + xaxis.l2p(x), yaxis._offset + yaxis.l2p(y)];
  }

  placeLabels() {
    const wanted = [...(this.turning?.labels(this.data.axisTitles) ?? []), ...this.data.labels];
    if (!wanted.length) return;
    const labels = wanted
      .filter(({ rows }) => !rows.length || rows.some((row) => this.page.isShown(row)))
      .map((label) => ({ ...label, spot: this.onScreen(this.project(label.point)) }));
    const { l, t, w, h } = this.plot._fullLayout._size;
    const frame = { x: l + w / 2, y: t + h / 2, halfWidth: w / 2, halfHeight: h / 2 };
    const points = this.shown.map(({ point }) => this.onScreen(point));
    drawLabels(this.labels, labels, points, frame, scene.marker.diameter / 2 + 1);
  }

  hover({ points: [hit] }) {
    const under = this.shown[hit.pointIndex];
    const [x, y] = this.onScreen(under.point);
    const others = this.shown.filter((other) => {
      const [otherX, otherY] = this.onScreen(other.point);
      return other !== under && Math.hypot(otherX - x, otherY - y) <= SAME_SPOT;
    });
    const values = scene.isMap
      ? []
      : this.data.axisTitles.map((title, axis) => [title, +under.point[axis].toPrecision(4)]);
    const corner = this.plot.getBoundingClientRect();
    const rows = [under, ...others].map(({ row }) => row);
    this.page.showTip(
      rows,
      values.filter(([title]) => title),
      corner.left + x,
      corner.top + y,
    );
  }

  turnByDragging() {
    this.plot.addEventListener("pointerdown", (start) => {
      if (start.target.closest(".modebar")) return;
      let last = start;
      const drag = new AbortController();
      const move = (event) => {
        this.turning.drag(event.clientX - last.clientX, event.clientY - last.clientY);
        last = event;
        this.page.hideTip();
        this.update(POINTS_WHILE_TURNING);
      };
      const end = () => {
        drag.abort();
        if (last !== start) this.update();
      };
      window.addEventListener("pointermove", move, { signal: drag.signal });
      for (const name of ["pointerup", "pointercancel"]) window.addEventListener(name, end, { signal: drag.signal });
    });
  }
}
