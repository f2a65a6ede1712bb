import "./copy.js";
import { forgetDraft } from "./drafts.js";

forgetDraft();
