import { startExport } from "./export.js";
import { startFiles } from "./files.js";
import { startGroups } from "./groups.js";
import { startKeys } from "./keys.js";
import { startLineComments } from "./line-comments.js";
import { startNavigation } from "./navigation.js";
import { startPairs } from "./pairs.js";
import { startRubric } from "./rubric.js";
import { startSaving } from "./saving.js";

startSaving();
startNavigation();
startKeys();
startGroups();
startPairs();
if (document.querySelector(".marking")) {
  startFiles();
  startLineComments();
  startRubric();
}
if (document.querySelector("#export")) startExport();
