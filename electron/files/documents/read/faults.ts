// Why a file cannot be read.
import { DOCUMENT_LIMITS, extensionOf } from '#shared/documents.ts';
import { Refusal } from '#shared/refusal.ts';
import { MEGABYTE } from '#shared/workspace.ts';

export const damaged = (name: string): Refusal =>
  new Refusal(
    `${name} is damaged, or is not the kind of file that its name says.`,
    `${name} 已损坏，或实际类型与文件名不符。`,
  );

export const locked = (name: string): Refusal =>
  new Refusal(
    `${name} is locked with a password. It takes a copy that was saved without one.`,
    `${name} 有密码保护。需要一份不带密码的副本。`,
  );

export function oldFormat(name: string): Refusal {
  const newer = extensionOf(name).startsWith('p') ? '.pptx' : '.docx';
  return new Refusal(
    `${name} is in the format of Office 97–2003, which Troupe cannot read. Save it as ${newer} or PDF.`,
    `${name} 是 Office 97–2003 格式，Troupe 无法读取。请另存为 ${newer} 或 PDF。`,
  );
}

export function unpacksTooLarge(name: string): Refusal {
  const limit = DOCUMENT_LIMITS.unpackedBytes / MEGABYTE;
  return new Refusal(
    `${name} unpacks to more than ${limit} MB, the limit for a document.`,
    `${name} 解压后超过 ${limit} MB，超出了文档的上限。`,
  );
}

/** The file is sound, and has no such part. Only a model asks for parts, so it is in English alone. */
export const noSuchPart = (text: string): Refusal => new Refusal(text, text);
