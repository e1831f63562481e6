import {
  createCipheriv,
  createDecipheriv,
  createPublicKey,
  diffieHellman,
  generateKeyPairSync,
  hkdfSync,
  type KeyObject,
} from "node:crypto";

// A secret answer crosses Temporal only sealed, for a key that lives in one worker's memory for one attempt.
// X25519 agrees on a key, and AES-GCM seals. Each agreed key seals once, so the nonce may be fixed.
const CIPHER = "aes-256-gcm";
const NONCE = Buffer.alloc(12);

interface Recipient {
  publicKey: string;
  /** Throws unless it was sealed for this recipient, and is unchanged. */
  open(sealed: string): string;
}

export function createRecipient(): Recipient {
  const own = createKeys();
  return {
    publicKey: own.publicKey,
    open(sealed) {
      const [sender = "", tag = "", body = ""] = sealed.split(".");
      const decipher = createDecipheriv(CIPHER, agree(own.privateKey, sender), NONCE, { authTagLength: 16 });
      decipher.setAuthTag(Buffer.from(tag, "base64"));
      return Buffer.concat([decipher.update(body, "base64"), decipher.final()]).toString();
    },
  };
}

export function sealFor(publicKey: string, secret: string): string {
  const own = createKeys();
  const cipher = createCipheriv(CIPHER, agree(own.privateKey, publicKey), NONCE);
  const body = Buffer.concat([cipher.update(secret), cipher.final()]);
  return [own.publicKey, cipher.getAuthTag().toString("base64"), body.toString("base64")].join(".");
}

function createKeys(): { publicKey: string; privateKey: KeyObject } {
  const { publicKey, privateKey } = generateKeyPairSync("x25519");
  return { publicKey: publicKey.export({ type: "spki", format: "der" }).toString("base64"), privateKey };
}

function agree(privateKey: KeyObject, theirs: string): Buffer {
  const publicKey = createPublicKey({ key: Buffer.from(theirs, "base64"), type: "spki", format: "der" });
  return Buffer.from(hkdfSync("sha256", diffieHellman({ privateKey, publicKey }), "", "pawl secret", 32));
}
