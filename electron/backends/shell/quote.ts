/** `sh -c script` as one line that means the same to any login shell, be it fish or csh. */
export function forAnyShell(script: string): string {
  const escaped = Buffer.from(script)
    .toString('latin1')
    .replaceAll(
      /[^\w $(){}[\]|&;<>=:/.,*#]/g,
      (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`,
    );
  return `exec sh -c 'eval "$(printf "$1")"' sh '${escaped}'`;
}
