import { headerOf } from "../../lib/headers.js";
import type { Handler } from "./parse-request.contract.js";

const parseRequest: Handler = (_resources, { request }) => {
  const authorization = headerOf(request.headers, "authorization") ?? "";
  const token = /^Bearer +(\S+)$/i.exec(authorization.trim())?.[1];
  return token === undefined
    ? { "mycelium/transition": "anonymous", reason: "no-token" }
    : { "mycelium/transition": "parsed", token };
};

export default parseRequest;
