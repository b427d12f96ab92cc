// The level that the viewer is tested on, and what the tests do with it.
//
//        -15                        15   18    26      40    48   x
//     -15 +--------------------------+    +-----+       +-----+
//         | [tower]          [hall]  |    | far |       | isl |   The bank is a leap from the ground,
//         |          [ wall ]        |    | bank|       | and |   and the island beyond any leap. The
//         |                          |    +-----+       +-----+   wall is 2 m high and the tower 10 m.
//      15 +--------------------------+                            The hall is a roof on one post.
const fs = require("node:fs");
const { inFolder, qinggong } = require("./browser.cjs");

const NASTY = `</script><img src=x onerror=alert(1)>&amp;"'轻功`;
const NORTH = [0, 0, -11];
const SOUTH = [0, 0, 9];
const TOWER = [-10, 10, -10];
const BANK = [22.5, 0, -3];
const ISLAND = [44, 0, -3];
const HALL = [10.5, 0, -9.5];

function box(name, low, high) {
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].map(
    (i) => "v " + [0, 1, 2].map((axis) => ((i >> axis) & 1 ? high : low)[axis]).join(" "),
  );
  const faces = ["2673", "0154", "0462", "1375", "0231", "4576"].map(
    (face) => "f " + [...face].map((i) => i - 8).join(" "),
  );
  return [`o ${name}`, ...corners, ...faces, ""].join("\n");
}

function writeYard(name, east) {
  const boxes = [
    [NASTY, [-15, -1, -15], [15, 0, 15]],
    ["tower", [-13, 0, -13], [-7, 10, -7]],
    ["wall", [-12, 0, -3], [12, 2, 0]],
    ["post", [6, 0, -14], [7, 4, -13]],
    ["roof", [6, 4, -14], [14, 4.3, -5]],
    ["bank", [18, -1, -15], [26, 0, 5]],
    ["island", [40, -1, -15], [48, 0, 5]],
  ];
  const moved = ([x, y, z]) => [x + east, y, z];
  const text = boxes.map(([name, low, high]) => box(name, moved(low), moved(high)));
  fs.writeFileSync(inFolder(name), text.join(""));
}

function exportPage(mesh, page, ...flags) {
  qinggong("export", mesh, "-o", page, "--scene", "yard.obj", "--elevation", 90, ...flags);
}

function setUp() {
  writeYard("yard.obj", 0);
  qinggong("bake", "yard.obj", "-o", "yard.qgnav");
  exportPage("yard.qgnav", "yard.html", "--azimuth", 0);
}

function commandsPath(mesh, ends, ...flags) {
  return JSON.parse(qinggong("path", mesh, ...ends.flat(), "--json", ...flags));
}

const endsOf = (tab) => tab.page.evaluate(() => viewer.trip.ends.map((end) => end.toArray()));

module.exports = {
  ...{ NASTY, NORTH, SOUTH, TOWER, BANK, ISLAND, HALL },
  ...{ box, writeYard, exportPage, setUp, commandsPath, endsOf },
};
