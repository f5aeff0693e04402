import { fail, installed } from './script.js';

/** @type {() => boolean} */
const hasDisplay = () =>
  process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

/** @type {() => void} */
export function requireDisplay() {
  if (hasDisplay()) return;
  fail(
    'There is no display to open a window on. Start Troupe from a desktop session, or on a virtual display:\n' +
      '  sudo apt-get install xvfb xauth && xvfb-run -a npm start',
  );
}

/**
 * The command, on a virtual display when there is no real one.
 * @type {(command: string[]) => string[]}
 */
export function onDisplay(command) {
  if (hasDisplay()) return command;
  if (!installed('xvfb-run') || !installed('xauth')) {
    fail('The app’s tests need a display. On Debian or Ubuntu:\n  sudo apt-get install xvfb xauth');
  }
  return ['xvfb-run', '-a', '-s', '-screen 0 1600x1000x24', ...command];
}

/**
 * The command, with a session bus of its own on Linux, so that its notifications reach dunst and not the desktop.
 * @type {(command: string[]) => string[]}
 */
export function onOwnBus(command) {
  if (process.platform !== 'linux') return command;
  if (!installed('dbus-run-session') || !installed('dunst')) {
    fail(
      'The app’s tests read its notifications. On Debian or Ubuntu:\n  sudo apt-get install dbus-x11 dunst libnotify4',
    );
  }
  return ['dbus-run-session', '--', ...command];
}
