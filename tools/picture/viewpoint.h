/* Chooses the direction from which a picture looks, when the user gives none. */
#ifndef QINGGONG_PICTURE_VIEWPOINT_H
#define QINGGONG_PICTURE_VIEWPOINT_H

#include "box.h"
#include "picture.h"

/** Returns an azimuth in degrees: the default, unless another shows clearly more of the subject's
 *  path. */
float choose_azimuth(const picture_subject *subject, const box *bounds, float elevation);

#endif
