// Where people keep their credentials. Approvals ask before an agent touches these, no version of them is kept,
// and a sandbox hides them.

/** Files and folders, by the end of their path. */
export const CREDENTIAL_PATHS = [
  '.ssh',
  '.aws',
  '.azure',
  '.gnupg',
  '.kube',
  '.password-store',
  '.netrc',
  '.git-credentials',
  '.npmrc',
  '.pypirc',
  '.pgpass',
  '.my.cnf',
  '.vault-token',
  '.oci',
  '.s3cfg',
  '.boto',
  '.modal.toml',
  '.Xauthority',
  '.gem/credentials',
  '.pulumi/credentials.json',
  '.cache/huggingface/token',
  '.cache/huggingface/stored_tokens',
  '.config/git/credentials',
  '.config/glab-cli',
  '.config/hub',
  '.config/op',
  '.config/doctl',
  '.config/sops',
  '.config/github-copilot',
  '.config/containers/auth.json',
  '.config/pypoetry/auth.toml',
  '.config/1Password',
  '.config/Bitwarden',
  '.local/share/kwalletd',
  '.docker/config.json',
  '.config/gh',
  '.config/gcloud',
  '.config/rclone',
  '.cargo/credentials',
  '.cargo/credentials.toml',
  '.hermes/auth.json',
  '.codex/auth.json',
  '.claude/.credentials.json',
  'Library/Keychains',
  '.local/share/keyrings',
  'id_rsa',
  'id_ecdsa',
  'id_ed25519',
  // Browsers' profiles, with their cookies and passwords.
  '.mozilla',
  '.config/google-chrome',
  '.config/chromium',
  '.config/microsoft-edge',
  '.config/BraveSoftware',
  '.config/google-chrome-beta',
  '.config/vivaldi',
  '.config/opera',
  '.config/mozilla',
  '.thunderbird',
  'Library/Safari',
  'Library/Application Support/Arc',
  'Library/Application Support/BraveSoftware',
  'Library/Application Support/Chromium',
  'Library/Application Support/Microsoft Edge',
  'Library/Application Support/Firefox',
  'Library/Application Support/Google/Chrome',
  'Library/Cookies',
];

const NAMES = CREDENTIAL_PATHS.map((path) => path.replaceAll('.', '\\.')).join('|');
const ENV_FILE = String.raw`\.env(\.(?!example|sample|template)[^/]+)?`;
const OF_THE_SYSTEM = String.raw`^(/private)?/etc/(g?shadow|sudoers|ssl/private|ssh/ssh_host_\w+_key$)|^/proc/[^/]+/environ`;

/** Matches an absolute path, with forward slashes, that is one of these or lies in one. */
export const CREDENTIALS = new RegExp(`/(${NAMES}|${ENV_FILE})(/|$)|${OF_THE_SYSTEM}`);

/** Those that a project has too, where they are the project's own files. */
export const PROJECT_SETTINGS = new RegExp(String.raw`/(\.npmrc|${ENV_FILE})(?=/|$)`, 'g');
