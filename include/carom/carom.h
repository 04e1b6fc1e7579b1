// The whole public interface, in reading order.
#pragma once

#include "carom/common.h"

#include "carom/clock.h"

#include "carom/units.h"

#include "carom/types.h"

#include "carom/vectors.h"

#include "extras.h"

#include "polar.h"

#include "carom/world.h"

#include "carom/shape.h"

#include "carom/shared.h"

#include "carom/pairing.h"

#include "carom/body.h"

#include "carom/contacts.h"

#include "carom/terrain.h"

#include "carom/joint.h"

#include "carom/ragdoll.h"

#include "carom/rig.h"

#include "carom/particles.h"

#include "carom/query.h"

#include "carom/character.h"

#include "carom/vehicle.h"

#include "carom/draw.h"

#include "carom/kinematics.h"

#include "carom/aim.h"

#include "carom/save.h"
