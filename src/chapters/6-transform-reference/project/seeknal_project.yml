name: phone-shop
