export const platform: NodeJS.Platform = process.platform;
export const isWindows = platform === 'win32';
export const PLATFORM_SHELL = isWindows ? 'powershell' : 'bash';

/** By default, the file systems of Windows and macOS ignore letter case. */
export const pathsIgnoreCase = platform !== 'linux';
