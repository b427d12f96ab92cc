// The main job, in Firefox.
const { run } = require("./browser.cjs");
const { a_dropped_level_is_baked_tried_and_saved } = require("./main_job.cjs");
const { setUp } = require("./yard.cjs");

run(setUp, [a_dropped_level_is_baked_tried_and_saved], "firefox");
