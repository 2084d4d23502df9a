// Three axes, seen from a direction that the reader chooses by dragging. The view has no perspective, so it is a flat
// map like any other, with the same shapes, labels and hover.

const RADIANS_PER_PIXEL = 0.008;

class Turning {
  constructor([low, high]) {
    this.low = low;
    this.high = high;
    this.centre = low.map((value, axis) => (value + high[axis]) / 2);
    this.radius = Math.hypot(...low.map((value, axis) => high[axis] - value)) / 2;
    this.yaw = -0.5;
    this.pitch = 0.35;
  }

  // The bounds that hold the whole map however it is turned.
  get bounds() {
    return [
      [-this.radius, -this.radius],
      [this.radius, this.radius],
    ];
  }

  drag(right, down) {
    this.yaw += right * RADIANS_PER_PIXEL;
    this.pitch = Math.max(-Math.PI / 2, Math.min(Math.PI / 2, this.pitch + down * RADIANS_PER_PIXEL));
  }

  // Across, up, and towards the reader.
  project(point) {
    if (point[0] === null) return point; // a gap in a line
    const [x, y, z] = point.map((value, axis) => value - this.centre[axis]);
    const near = z * Math.cos(this.yaw) - x * Math.sin(this.yaw);
    return [
      x * Math.cos(this.yaw) + z * Math.sin(this.yaw),
      y * Math.cos(this.pitch) - near * Math.sin(this.pitch),
      y * Math.sin(this.pitch) + near * Math.cos(this.pitch),
    ];
  }

  // The corner of the box that is high on these axes, and low on the rest.
  corner(axes) {
    return this.low.map((value, axis) => (axes.includes(axis) ? this.high[axis] : value));
  }

  // The box around the map, and an arrow along each of the three edges that leave its lowest corner.
  lines() {
    const edges = [0, 1, 2].flatMap((axis) => {
      const [next, last] = [(axis + 1) % 3, (axis + 2) % 3];
      return [[next], [last], [next, last]].flatMap((high) => [
        this.corner(high),
        this.corner([...high, axis]),
        [null],
      ]);
    });
    const axes = [0, 1, 2].map((axis) => [this.low, this.corner([axis])]);
    return [
      { points: edges, colour: "#dddddd", width: 0.7, opacity: 1, group: null },
      ...axes.map((points) => ({ points, heads: [points], colour: "#555555", width: 1, opacity: 1, group: null })),
    ];
  }

  labels(titles) {
    return titles.map((text, axis) => ({
      text,
      point: this.corner([axis]),
      kind: "axis",
      colour: "#222222",
      rows: [],
    }));
  }
}
