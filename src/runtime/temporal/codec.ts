import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";

/** As Temporal's SDK has it. */
interface Payload {
  metadata?: Record<string, Uint8Array> | null;
  data?: Uint8Array | null;
}

export interface PayloadCodec {
  encode(payloads: Payload[]): Promise<Payload[]>;
  decode(payloads: Payload[]): Promise<Payload[]>;
}

const CIPHER = "aes-256-gcm";
const [NONCE_BYTES, TAG_BYTES] = [12, 16];
const ENCODING = Buffer.from("binary/mycelium-aes-256-gcm");

/**
 * Encrypts what Temporal stores, for the `payloadCodecs` of the client and the workers. A key is 32
 * bytes in hexadecimal. The former keys only decrypt.
 */
export function encryptionCodec(key: string | undefined, ...former: string[]): PayloadCodec {
  const current = bytesOfKey(key);
  const keys = [current, ...former.map(bytesOfKey)];
  const each =
    (change: (payload: Payload) => Payload) =>
    (payloads: Payload[]): Promise<Payload[]> =>
      Promise.resolve(payloads).then((all) => all.map(change));
  return {
    encode: each((payload) => encrypted(payload, current)),
    decode: each((payload) => decrypted(payload, keys)),
  };
}

function bytesOfKey(key = ""): Buffer {
  if (/^[\da-f]{64}$/i.test(key.trim())) return Buffer.from(key.trim(), "hex");
  throw new TypeError("A key must be 64 hexadecimal digits, as `openssl rand -hex 32` gives.");
}

function encrypted({ metadata, data }: Payload, key: Buffer): Payload {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, key, nonce);
  const text = [cipher.update(data ?? new Uint8Array()), cipher.final()];
  const inner = metadata?.encoding ?? new Uint8Array();
  return {
    metadata: { ...metadata, encoding: ENCODING, "inner-encoding": inner },
    data: Buffer.concat([nonce, cipher.getAuthTag(), ...text]),
  };
}

/** One from before there was a codec, or from Temporal's own tools, is left as it is. */
function decrypted(payload: Payload, keys: readonly Buffer[]): Payload {
  const { encoding, "inner-encoding": inner, ...others } = payload.metadata ?? {};
  if (!encoding || !inner || !ENCODING.equals(encoding)) return payload;
  const sealed = payload.data ?? new Uint8Array();
  const textAt = NONCE_BYTES + TAG_BYTES;
  for (const key of keys) {
    try {
      const nonce = sealed.subarray(0, NONCE_BYTES);
      const decipher = createDecipheriv(CIPHER, key, nonce, { authTagLength: TAG_BYTES });
      decipher.setAuthTag(sealed.subarray(NONCE_BYTES, textAt));
      const data = Buffer.concat([decipher.update(sealed.subarray(textAt)), decipher.final()]);
      return { metadata: { ...others, encoding: inner }, data };
    } catch {
      // It may be of the next key.
    }
  }
  throw new Error(
    "A payload is damaged, or was encrypted with a key that encryptionCodec was not given.",
  );
}
