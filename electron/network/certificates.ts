let isTrusted = false;

/** Node alone trusts only its own list, which lacks an office's authority. Reading both is too slow for a start. */
export function trustSystemCertificates(): void {
  if (isTrusted) return;
  isTrusted = true;
  const { getCACertificates, setDefaultCACertificates } = process.getBuiltinModule('node:tls');
  setDefaultCACertificates([...getCACertificates('default'), ...getCACertificates('system')]);
}
