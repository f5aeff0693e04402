// Addresses are only classified here. Nothing is sent to any of them.
import { expect, test } from 'vitest';
import { isPublic, mayReach, webUrl } from '#worker/web/guard.ts';

test.each([
  '127.0.0.1',
  '127.8.9.1',
  '0.0.0.0',
  '10.1.2.3',
  '172.16.0.1',
  '172.31.255.255',
  '192.168.1.1',
  '169.254.169.254',
  '100.100.100.200',
  '192.0.0.192',
  '198.18.0.1',
  '224.0.0.1',
  '255.255.255.255',
  '::',
  '::1',
  'fe80::1',
  'fe80::1%eth0',
  'fd00:ec2::254',
  'fec0::1',
  'ff02::1',
  '::ffff:127.0.0.1',
  '::ffff:a9fe:a9fe',
  '::7f00:1',
  '64:ff9b::a00:1',
  '64:ff9b:1::1',
  '2002:7f00:1::',
])('%s is not public', (address) => {
  expect(isPublic(address)).toBe(false);
});

test.each(['1.1.1.1', '172.32.0.1', '100.128.0.1', '2606:4700::1111', '::ffff:8.8.8.8', '64:ff9b::808:808'])(
  '%s is public',
  (address) => {
    expect(isPublic(address)).toBe(true);
  },
);

test.each([
  ['localhost', 'http://localhost:3000', '127.0.0.1', true],
  ['localhost:3000', 'http://localhost:3000', '::1', true],
  ['localhost:3000', 'http://localhost:3001', '127.0.0.1', false],
  ['http://NAS.local/', 'https://nas.local', '10.0.0.2', true],
  ['http://localhost:3000/app?tab=1', 'http://localhost:3000', '127.0.0.1', true],
  ['http://localhost:3000/app?tab=1', 'http://localhost:3001', '127.0.0.1', false],
  ['nas.local:80', 'http://nas.local', '10.0.0.2', true],
  ['nas.local:80', 'https://nas.local', '10.0.0.2', false],
  ['nas.local', 'http://nas.local.example', '10.0.0.2', false],
  ['::1', 'http://[::1]:8080', '::1', true],
  ['192.168.1.0/24', 'http://printer', '192.168.1.9', true],
  ['192.168.1.0/24', 'http://printer', '192.168.2.9', false],
  ['192.168.1.0/24', 'http://printer', 'fe80::1', false],
  ['', 'http://localhost', '127.0.0.1', false],
])('allowing "%s" decides %s at %s: %s', (entry, url, address, allowed) => {
  expect(mayReach({ allow_private: false, allowed_hosts: [entry] }, new URL(url), address)).toBe(allowed);
});

test('only http and https are addresses, and a bare name means https', () => {
  expect(webUrl(' example.com/a ').href).toBe('https://example.com/a');
  expect(webUrl('example.com:8443').href).toBe('https://example.com:8443/');
  for (const text of [
    'file:///notes.txt',
    'javascript:void 0',
    'chrome://version',
    'data:,x',
    'two words',
    '',
  ]) {
    expect(() => webUrl(text)).toThrow('is not an http or https address');
  }
});
