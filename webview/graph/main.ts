import { listen } from "./host.js";
import { GraphView } from "./view.js";

const view = new GraphView();
document.body.append(view.element);
listen((message) => void view.receive(message));
