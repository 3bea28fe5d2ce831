// What the control center's page is told of the conductor's proposals.
import type { Proposal } from "../../design/proposal.js";
import type { Usage } from "../../journal/events.js";

export interface ProposalView extends Omit<
  Proposal,
  "issue" | "cell" | "edits" | "drafted" | "specs"
> {
  specs: string[];
  /** True where their picks, or their yes, are all that it lacks. */
  awaitsPerson: boolean;
  files: string[];
  usage: Usage;
  canBeAccepted: boolean;
  isReplying: boolean;
}

export interface ChatView {
  /** Newest first, both. */
  open: ProposalView[];
  earlier: ProposalView[];
  /** Why some proposals cannot be shown. */
  faults: string[];
  /** True from when the page sends a message until its reply has ended, or it is refused. */
  isSending: boolean;
}
