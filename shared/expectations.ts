// A schema's own messages. zod takes a string, so the Chinese is found by the English.
import type { Phrase } from './refusal.ts';

export const EXPECTED = {
  costCap: { en: 'expected dollars above 0, or none', zh: '应为大于 0 的美元金额，或 none' },
  tokenCap: { en: 'expected a whole number above 0, or none', zh: '应为大于 0 的整数，或 none' },
  color: { en: 'expected a colour such as "#4f46c8"', zh: '应为颜色，例如 "#4f46c8"' },
  address: {
    en: 'expected an address that begins with http:// or https://',
    zh: '应为以 http:// 或 https:// 开头的地址',
  },
  proxy: {
    en: 'expected an http://, https:// or socks5:// address, or none',
    zh: '应为以 http://、https:// 或 socks5:// 开头的地址，或 none',
  },
  fileName: { en: 'It must be a file’s name, with no folder', zh: '应为不含文件夹的文件名' },
  quotedId: { en: 'Put the id in quotes', zh: '请给 ID 加上引号' },
} satisfies Record<string, Phrase>;
