// What is chosen for a session before its prompt: the mode and the model.
import type { ClientContext, NewSessionResponse } from "@agentclientprotocol/sdk";
import * as z from "zod";
import { listed } from "../../syntax/words.js";

/** Programs' names for the mode in which they ask before they act. */
const ASKING_MODES = ["default", "manual", "read-only"];

/** The user's own settings may have started it in a mode that allows everything. */
export async function makeItAsk(
  agent: ClientContext,
  { sessionId, modes }: NewSessionResponse,
): Promise<void> {
  const modeId = ASKING_MODES.find((mode) => modes?.availableModes.some(({ id }) => id === mode));
  if (modeId !== undefined && modeId !== modes?.currentModeId)
    await agent.request("session/set_mode", { sessionId, modeId });
}

/** Some programs still offer their models in a draft of the protocol's. */
const draftSchema = z.object({ models: z.object({}) });

export async function chooseModel(
  agent: ClientContext,
  opened: NewSessionResponse,
  model: string,
): Promise<void> {
  const { sessionId, configOptions } = opened;
  const option = configOptions?.find(({ category }) => category === "model");
  if (option?.type === "select") {
    const request = { sessionId, configId: option.id, value: model };
    await agent.request("session/set_config_option", request).catch((error: unknown) => {
      const offered = option.options.flatMap((one) => ("group" in one ? one.options : one));
      const names = listed(
        offered.map(({ value }) => value),
        12,
      );
      throw new Error(`it refused the model "${model}", and offers ${names}.`, { cause: error });
    });
  } else if (draftSchema.safeParse(opened).success) {
    await agent.request("session/set_model", { sessionId, modelId: model });
  } else {
    throw new Error(
      `it offers no choice of model. Leave "${model}" out, or name it in the command.`,
    );
  }
}
