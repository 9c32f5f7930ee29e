import type { ComponentType } from 'react';
import { EnvironmentSwitcher } from '../environments/EnvironmentSwitcher';
import { WelcomeBanner } from '../projects/WelcomeBanner';
import { OriginBanner } from '../sharing/OriginBanner';
import { FollowerBanner, UnreadableBanner, UnsavedBanner } from './ProjectBanners';
import { PythonBanner } from '../python/PythonBanner';

/** Shown in the header, after the project's name. */
export const HEADER_ITEMS: readonly ComponentType[] = [EnvironmentSwitcher];

/** Shown across the workbench, under the header. Each draws a `Banner`, or nothing. */
export const BANNERS: readonly ComponentType[] = [
  UnsavedBanner,
  UnreadableBanner,
  FollowerBanner,
  PythonBanner,
  WelcomeBanner,
  OriginBanner,
];
