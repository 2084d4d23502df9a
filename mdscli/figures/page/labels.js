// Labels beside their spots, placed afresh for each size and zoom so that none covers another. Lengths are in pixels.

const SIDES = [
  [0, -1],
  [1, 0],
  [-1, 0],
  [0, 1],
  [1, -1],
  [-1, -1],
  [1, 1],
  [-1, 1],
];
const LEADERS = [0, 10, 24, 42];
const MOST_OBSTACLES = 3000;
const ruler = document.createElement("canvas").getContext("2d");

function svgElement(parent, tag, attributes, text = "") {
  const made = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

// A box is a centre and half its size.
function overlap(box, other) {
  return (
    Math.abs(box.x - other.x) < box.halfWidth + other.halfWidth &&
    Math.abs(box.y - other.y) < box.halfHeight + other.halfHeight
  );
}

function contains(frame, box) {
  return overlap(frame, { ...box, halfWidth: -box.halfWidth, halfHeight: -box.halfHeight });
}

function dot([x, y], radius) {
  return { x, y, halfWidth: radius, halfHeight: radius };
}

// The positions that a label may take, the nearest first. Its leader line is a row of small boxes.
function* positions([x, y], halfWidth, halfHeight, radius) {
  for (const leader of LEADERS) {
    for (const [right, down] of SIDES) {
      const norm = Math.hypot(right, down);
      const along = (length) => [x + (right * length) / norm, y + (down * length) / norm];
      const end = along(radius + 2 + leader);
      const box = { x: end[0] + right * halfWidth, y: end[1] + down * halfHeight, halfWidth, halfHeight };
      const line = Array.from({ length: leader / 2 }, (_, step) => dot(along(radius + 2 * step), 1));
      yield { box, line, end };
    }
  }
}

// Each label has its `spot`. `points` are the markers in view.
function drawLabels(svg, labels, points, frame, radius) {
  svg.replaceChildren();
  const { fontSize, fontFamily } = getComputedStyle(svg);
  const height = 1.25 * parseFloat(fontSize);
  const markers = points.slice(0, MOST_OBSTACLES).map((point) => dot(point, radius));
  // The top left corner is kept for the count of those that find no room.
  const corner = { x: frame.x - frame.halfWidth + 4, y: frame.y - frame.halfHeight + 0.7 * height };
  const boxes = [{ ...corner, halfWidth: 8 * height, halfHeight: height / 2 }];
  const leaders = [];
  let unplaced = 0;

  for (const label of labels.filter((each) => overlap(frame, dot(each.spot, 0)))) {
    const [x, y] = label.spot;
    if (label.kind === "species") svgElement(svg, "path", { d: `M${x - 4},${y}h8m-4,-4v8`, stroke: label.colour });
    ruler.font = `${["group", "axis", "arrow"].includes(label.kind) ? 600 : 400} ${fontSize} ${fontFamily}`;
    const halfWidth = ruler.measureText(label.text).width / 2 + 2;
    const reach = dot(label.spot, 2 * halfWidth + LEADERS.at(-1) + 2 * height);
    const near = (all) => all.filter((each) => overlap(reach, each));
    const [nearBoxes, nearLeaders, nearMarkers] = [boxes, leaders, markers].map(near);
    const free = [...positions(label.spot, halfWidth, height / 2, radius)].filter(
      ({ box, line }) =>
        contains(frame, box) &&
        !nearBoxes.some((other) => overlap(box, other) || line.some((part) => overlap(part, other))) &&
        !nearLeaders.some((part) => overlap(box, part)),
    );
    // A name can wait for a closer view, but an arrow or an axis means nothing without its label.
    const clear = free.find(({ box }) => !nearMarkers.some((marker) => overlap(box, marker)));
    const best = label.kind === "name" ? clear : (clear ?? free[0]);
    if (!best) {
      unplaced += 1;
      continue;
    }
    boxes.push(best.box);
    leaders.push(...best.line);
    if (best.line.length) {
      svgElement(svg, "line", {
        x1: best.line[0].x,
        y1: best.line[0].y,
        x2: best.end[0],
        y2: best.end[1],
        stroke: "#999",
      });
    }
    svgElement(svg, "text", { x: best.box.x, y: best.box.y, class: label.kind, fill: label.colour }, label.text);
  }
  if (unplaced) svgElement(svg, "text", { ...corner, class: "unplaced" }, `Zoom in for ${unplaced} more`);
}
