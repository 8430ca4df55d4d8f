import { z } from 'zod';
import { LIMITS } from './limits.ts';

export const count = z.int().nonnegative();
export const byte = z.int().min(0).max(255);
export const viewportSide = z.int().min(1).max(LIMITS.viewportSide);
