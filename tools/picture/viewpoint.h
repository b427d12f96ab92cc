/* Which side to look from, when the user does not say. */
#ifndef QINGGONG_PICTURE_VIEWPOINT_H
#define QINGGONG_PICTURE_VIEWPOINT_H

#include "box.h"
#include "picture.h"

/** Degrees: the usual side, unless another shows clearly more of the subject's path. */
float choose_azimuth(const picture_subject *subject, const box *bounds, float elevation);

#endif
