"use strict";
// Draws the pictures of page.cpp. Names and SQL enter the page only through textContent.
// A spot is [box, row], where the row HEADING stands for the box as a whole.

const HEADING = -1;
const ROW_HEIGHT = 20;
const READABLE_SCALE = 0.85;
const MOST_LISTED = 200;

const byId = (id) => document.getElementById(id);
const pictures = JSON.parse(byId("data").textContent);
const camera = { x: 0, y: 0, scale: 1 };
let picture;
let chosen = null;
// Where each box that is shown lies, and which of its rows show.
let frames = new Map();

function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function labelled(tag, className, { text, note }) {
  const made = element(tag, className);
  made.append(element("span", "", text), element("span", "note", note));
  made.title = `${text} ${note}`.trim();
  return made;
}

function nameOf([box, row]) {
  const { heading, rows } = picture.boxes[box];
  if (picture.isPlan) return `${heading.text} ${rows[0]?.text ?? ""}`;
  return row === HEADING ? heading.text : `${heading.text}.${rows[row].text}`;
}

// Paths

function follow(edges, start, near, far) {
  const unvisited = Map.groupBy(edges, (edge) => String(edge[near]));
  const followed = [];
  for (const pending = [start]; pending.length > 0; ) {
    const key = String(pending.pop());
    for (const edge of unvisited.get(key) ?? []) {
      followed.push(edge);
      pending.push(edge[far]);
    }
    unvisited.delete(key);
  }
  return followed;
}

// What feeds the chosen spot and what it feeds, at any distance.
function litPath() {
  if (!chosen || picture.isPlan) return null;
  const edges =
    chosen[1] === HEADING
      ? picture.arrows.map((arrow) => ({ from: [arrow.from, HEADING], to: [arrow.to, HEADING], arrow }))
      : picture.links;
  const upstream = follow(edges, chosen, "to", "from");
  const downstream = follow(edges, chosen, "from", "to");
  const all = [...upstream, ...downstream];
  const spots = [chosen, ...all.flatMap((edge) => [edge.from, edge.to])];
  return {
    upstream,
    downstream,
    edges: all,
    spots: new Set(spots.map(String)),
    boxes: new Set(spots.map(([box]) => box)),
  };
}

// Drawing

const heightOf = (frame) => ROW_HEIGHT * (1 + frame.rows.length);

function wholeFrames() {
  const frameOf = ({ x, y, width, rows }) => ({ x, y, width, rows: picture.folded ? [] : [...rows.keys()] });
  return new Map(picture.boxes.map((box, index) => [index, frameOf(box)]));
}

// Keeps the layout's columns of boxes and their order, but closes the gaps between those on the path.
function pathFrames(path) {
  const packed = new Map();
  const centreOf = (index) => picture.boxes[index].x + picture.boxes[index].width / 2;
  const ranks = [];
  for (const index of [...path.boxes].sort((a, b) => centreOf(a) - centreOf(b))) {
    if (ranks.length === 0 || centreOf(index) - centreOf(ranks.at(-1)[0]) > 20) ranks.push([]);
    ranks.at(-1).push(index);
  }
  let x = 0;
  for (const rank of ranks) {
    let y = 0;
    for (const index of rank.sort((a, b) => picture.boxes[a].y - picture.boxes[b].y)) {
      const { width, rows } = picture.boxes[index];
      const shows = (row) => path.spots.has(String([index, row])) || String(chosen) === String([index, HEADING]);
      packed.set(index, { x, y, width, rows: [...rows.keys()].filter(shows) });
      y += heightOf(packed.get(index)) + 14;
    }
    for (const index of rank) packed.get(index).y -= y / 2;
    x += Math.max(...rank.map((index) => picture.boxes[index].width)) + 70;
  }
  return packed;
}

function drawBox(index, frame, path) {
  const box = picture.boxes[index];
  const drawn = element("div", `box ${box.style}`);
  drawn.classList.toggle("hot", box.hot);
  drawn.classList.toggle("dim", path !== null && !path.boxes.has(index));
  drawn.style.cssText = `left:${frame.x}px; top:${frame.y}px; width:${frame.width}px; --share:${box.share * 100}%`;
  for (const row of [HEADING, ...frame.rows]) {
    const line = labelled("div", "row", box.rows[row] ?? box.heading);
    line.classList.toggle("lit", row !== HEADING && path !== null && path.spots.has(String([index, row])));
    line.classList.toggle("chosen", String(chosen) === String([index, row]));
    line.onclick = () => choose([index, picture.isPlan ? HEADING : row], false);
    drawn.append(line);
  }
  return drawn;
}

function drawCurve([start, ...rest], className) {
  const curve = document.createElementNS("http://www.w3.org/2000/svg", "path");
  curve.setAttribute("d", `M${start}C${rest.join(" ")}`);
  curve.setAttribute("class", className);
  byId("arrows").append(curve);
}

// The left (0) or right (1) end of a row.
function anchor([box, row], side) {
  const frame = frames.get(box);
  return [frame.x + side * frame.width, frame.y + ROW_HEIGHT * (frame.rows.indexOf(row) + 1.5)];
}

// An arrow between tables joins their headings, or it would seem to join two columns.
function routeOf({ from, to, points }) {
  const [start, end] = [anchor([from, HEADING], 1), anchor([to, HEADING], 0)];
  if (picture.isPlan || end[0] <= start[0]) return points;
  // Only an arrow that passes other boxes needs the layout's way around them.
  const passesBoxes = picture.boxes.some(({ x, width }) => x > start[0] && x + width < end[0]);
  const middle = passesBoxes ? points.slice(2, -2) : [];
  return [start, [start[0] + 50, start[1]], ...middle, [end[0] - 50, end[1]], end];
}

function drawLink({ from, to, kind = "" }) {
  const endSide = from[0] === to[0] ? 1 : 0;
  const [start, end] = [anchor(from, 1), anchor(to, endSide)];
  drawCurve([start, [start[0] + 45, start[1]], [end[0] + (endSide ? 45 : -45), end[1]], end], `lit ${kind}`);
}

const isPacked = () => chosen !== null && !picture.isPlan && byId("only").checked;

function draw() {
  const path = litPath();
  frames = isPacked() ? pathFrames(path) : wholeFrames();
  byId("boxes").replaceChildren(...[...frames].map(([index, frame]) => drawBox(index, frame, path)));
  byId("arrows").replaceChildren();
  for (const arrow of isPacked() ? [] : picture.arrows) {
    drawCurve(routeOf(arrow), path ? "dim" : picture.boxes[arrow.from].hot ? "hot" : "");
  }
  for (const edge of path?.edges ?? []) {
    if (edge.arrow && !isPacked()) drawCurve(routeOf(edge.arrow), "lit");
    else if (String(edge.from) !== String(edge.to)) drawLink(edge);
  }
  byId("panel").replaceChildren(...(chosen ? describeChosen(path) : describePicture()));
  byId("panel").scrollTop = 0;
}

// The side panel

function spotList(title, entries) {
  if (entries.length === 0) return [];
  const buttons = entries.slice(0, MOST_LISTED).map(({ spot, text = nameOf(spot), note = "" }) =>
    Object.assign(labelled("button", "", { text, note }), { onclick: () => choose(spot, true) }),
  );
  if (entries.length > MOST_LISTED) buttons.push(element("p", "", `and ${entries.length - MOST_LISTED} more`));
  return [element("h3", "", `${title} (${entries.length})`), ...buttons];
}

const section = (title, text) => (text ? [element("h3", "", title), element("pre", "", text)] : []);
const everyBox = () => picture.boxes.map((box, index) => ({ spot: [index, HEADING], box }));

function describePicture() {
  const moving = "Drag or scroll to move; Ctrl+scroll zooms.";
  if (!picture.isPlan) {
    const hint = picture.folded ? "Click a table to see its columns, then a column" : "Click a column or a table";
    return [element("p", "", `${hint} to light its path. ${moving}`), ...spotList("Tables", everyBox())];
  }
  const slowest = everyBox()
    .filter(({ box }) => box.share > 0)
    .sort((a, b) => b.box.share - a.box.share)
    .slice(0, 8)
    .map(({ spot, box }) => ({ spot, note: `${Math.round(box.share * 100)}%` }));
  const heat = slowest.length > 0 ? "The red path leads to the slowest one." : "--analyze adds real rows and times.";
  return [
    element("p", "", `Rows flow upward. Click an operator for all its details. ${heat} ${moving}`),
    ...spotList("Slowest operators", slowest),
    ...section("SQL", picture.caption),
  ];
}

function describeChosen(path) {
  const [index, row] = chosen;
  const box = picture.boxes[index];
  const details = box.details.flatMap(({ text, note }) => section(text, note));
  if (!path) return [element("h2", "", box.heading.text), ...details];
  const ends = (edges, far) => [
    ...new Map(edges.map((edge) => [String(edge[far]), { spot: edge[far], note: edge.kind }])).values(),
  ];
  const relatives = [...spotList("Upstream", ends(path.upstream, "from")), ...spotList("Downstream", ends(path.downstream, "to"))];
  const title = element("h2", "", nameOf(chosen));
  if (row === HEADING) {
    const columns = box.rows.map((each, at) => ({ spot: [index, at], ...each }));
    return [title, ...details, ...spotList("Columns", columns), ...relatives];
  }
  const writes = new Map(path.upstream.filter(({ to }) => String(to) === String(chosen)).map(({ place, sql }) => [place, sql]));
  return [title, element("p", "", box.rows[row].note), ...[...writes].flatMap(([place, sql]) => section(place, sql)), ...relatives];
}

function search() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return draw();
  const spots = everyBox().map(({ spot }) => spot);
  if (!picture.isPlan) spots.push(...picture.boxes.flatMap((box, index) => box.rows.map((_, row) => [index, row])));
  const textOf = (spot) =>
    [nameOf(spot), ...(picture.isPlan ? picture.boxes[spot[0]].details.map(({ note }) => note) : [])].join(" ").toLowerCase();
  const found = spots.filter((spot) => words.every((word) => textOf(spot).includes(word)));
  const listed = spotList("Matches", found.map((spot) => ({ spot })));
  byId("panel").replaceChildren(...(found.length > 0 ? listed : [element("p", "", "Nothing matches.")]));
}

// The camera

function moveCamera(change) {
  const { x, y, scale } = Object.assign(camera, change);
  byId("canvas").style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
}

function zoom(factor, x = byId("view").clientWidth / 2, y = byId("view").clientHeight / 2) {
  const scale = Math.min(3, Math.max(0.02, camera.scale * factor));
  const ratio = scale / camera.scale;
  moveCamera({ scale, x: x - (x - camera.x) * ratio, y: y - (y - camera.y) * ratio });
}

// Shows everything, or if that would be smaller than `least`, as much as fits around `spot`.
function fit(least = 0, [box, row] = [0, HEADING]) {
  if (frames.size === 0) return;
  const margin = 24;
  const focus = frames.get(box);
  const axis = (size, startOf, lengthOf) => {
    const start = Math.min(...[...frames.values()].map(startOf));
    const end = Math.max(...[...frames.values()].map((frame) => startOf(frame) + lengthOf(frame)));
    const offset = (scale, wanted) => {
      if ((end - start) * scale <= size - margin) return (size - (start + end) * scale) / 2;
      return Math.min(margin - start * scale, Math.max(size - margin - end * scale, size / 2 - wanted() * scale));
    };
    return { scale: (size - 2 * margin) / (end - start), offset };
  };
  const across = axis(byId("view").clientWidth, (frame) => frame.x, (frame) => frame.width);
  const down = axis(byId("view").clientHeight, (frame) => frame.y, heightOf);
  const scale = Math.max(least, Math.min(across.scale, down.scale, 1.2));
  moveCamera({
    scale,
    x: across.offset(scale, () => focus.x + focus.width / 2),
    y: down.offset(scale, () => focus.y + ROW_HEIGHT * (focus.rows.indexOf(row) + 1)),
  });
}

// Events

function choose(spot, moveThere) {
  const [previous, wasPacked] = [chosen, isPacked()];
  chosen = spot;
  draw();
  if (moveThere || wasPacked || isPacked()) fit(READABLE_SCALE, spot ?? previous);
}

function show(index) {
  picture = pictures[index];
  chosen = null;
  document.title = picture.title;
  byId("search").placeholder = picture.isPlan ? "Search operators" : "Search tables and columns";
  byId("only-label").hidden = picture.isPlan;
  byId("only").checked = picture.folded || picture.boxes.length > 20;
  draw();
  const slowest = everyBox().reduce((a, b) => (b.box.share > a.box.share ? b : a), everyBox()[0]);
  fit(READABLE_SCALE, slowest?.spot);
}

function clear() {
  byId("search").value = "";
  choose(null, false);
}

byId("pictures").append(...pictures.map(({ title }) => element("option", "", title)));
byId("pictures").onchange = (event) => show(event.target.selectedIndex);
byId("search").oninput = search;
byId("search").onkeydown = (event) => {
  if (event.key === "Enter") byId("panel").querySelector("button")?.click();
};
byId("only").onchange = () => chosen && choose(chosen, true);
byId("clear").onclick = clear;
byId("in").onclick = () => zoom(1.3);
byId("out").onclick = () => zoom(1 / 1.3);
byId("fit").onclick = () => fit();
document.onkeydown = (event) => {
  if (event.key === "Escape") clear();
};
byId("view").onwheel = (event) => {
  event.preventDefault();
  if (event.ctrlKey) zoom(Math.exp(-event.deltaY / 300), event.clientX, event.clientY - byId("view").offsetTop);
  else moveCamera({ x: camera.x - event.deltaX, y: camera.y - event.deltaY });
};
byId("view").onpointerdown = (down) => {
  const origin = { ...camera };
  byId("view").onpointermove = (move) => {
    const [dx, dy] = [move.clientX - down.clientX, move.clientY - down.clientY];
    if (move.buttons === 0 || Math.hypot(dx, dy) < 4) return;
    // Capturing the pointer keeps the end of a drag from counting as a click.
    byId("view").setPointerCapture(move.pointerId);
    moveCamera({ x: origin.x + dx, y: origin.y + dy });
  };
};
show(0);
