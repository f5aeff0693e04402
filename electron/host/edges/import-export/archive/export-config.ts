// An agent's config.yaml, as it goes into an archive.
import { join } from 'node:path';
import { Document, isPair, parseDocument, visit } from 'yaml';
import type { Mask } from '#host/agents/masking/mask.ts';
import { FILES } from '#host/agents/profiles/layout.ts';
import { withoutEmbeddedKeys } from '#host/agents/secrets/embedded-keys.ts';
import { dropLiteralKeys } from '#host/agents/secrets/literal-keys.ts';
import { readText } from '#host/base/files/text-file.ts';
import { parseYaml } from '#host/base/files/yaml-file.ts';
import { unwrap } from '#shared/refusal.ts';
import { HOME_SECTIONS } from '#shared/setting-keys.ts';
import { settings } from '#shared/settings.ts';
import type { Leave } from '../left-out.ts';
import type { Packing } from './packing.ts';
import { WHY } from './reasons.ts';

/**
 * Puts `${NAME}` in the place of each known secret, so that the setting works again once that is saved. A setting that
 * takes no placeholder is dropped, as an import would refuse the whole archive for it.
 */
function replaceSecrets(document: Document, mask: Mask, drop: (key: string) => void): void {
  visit(document, {
    Scalar(role, node, parents) {
      if (role === 'key' || typeof node.value !== 'string') return undefined;
      const masked = mask(node.value);
      if (masked === node.value) return undefined;
      node.value = masked.replaceAll(/\[secret:(\w+)]/g, '${$1}');
      if (parseYaml(FILES.config, document.toString(), settings).ok) return undefined;
      drop(
        parents
          .filter(isPair)
          .map(({ key }) => String(key))
          .join('.'),
      );
      return visit.REMOVE;
    },
  });
}

export function configOf({ host, wanted, mask }: Packing, name: string, leave: Leave): string {
  const file = join(host.profiles.dir(name), FILES.config);
  const text = readText(file);
  unwrap(parseYaml(file, text, settings));
  const document = parseDocument(text, { merge: true });
  const local = ['secret_store', ...(wanted.profile === undefined ? [] : HOME_SECTIONS)];
  for (const key of local.filter((it) => document.has(it))) document.delete(key);
  if (wanted.secrets) return document.contents ? document.toString() : '';

  const drop = (key: string): void => leave(`${key} (${FILES.config})`, WHY.secret);
  dropLiteralKeys(document, () => true).forEach(drop);
  // From its values alone, since a comment may hold an old key.
  const { rest, keys } = withoutEmbeddedKeys(document.toJS() ?? {});
  keys.keys().forEach(drop);
  const shared = new Document(rest);
  replaceSecrets(shared, mask, drop);
  return shared.toString();
}
